R"CL(
// What one pair of a sequence tells the next.

// Adds to `balance` TRUSTED_ONE_IN for each trusted node, and takes away 1 for each that differs in
// brightness from the next. So it ends below 0 if too little of what could be matched was. The
// items of a row of the launch share a row of nodes.
#define TRUSTED_ONE_IN 8
#define LEAST_CONTRAST 2
__kernel void weigh_matches(lattice l, __global const node* nodes, __global int* balance) {
  if (get_global_id(1) >= 2 * l.rows)
    return;
  __global const node* row = nodes + get_global_id(1) * l.columns;
  int sum = 0;
  for (int x = get_global_id(0); x + 1 < l.columns; x += get_global_size(0))
    sum += TRUSTED_ONE_IN * (row[x].trust > 0) -
           (fabs(row[x].guide - row[x + 1].guide) > LEAST_CONTRAST);
  atomic_add(balance, sum);
}

// What keeps its speed moves on as it came, which is the backward flow negated. After a cut,
// nothing is known. An item takes a node.
__kernel void remember(lattice l, __global const node* nodes, int direction,
                       __global const int* balance, OUTPUT_IMAGE(float2, history)) {
  const float scale = *balance < 0 ? NAN : (direction == 0 ? 1 : -1) * (1 << l.level);
  FOR_MY_PIXELS (l.columns, l.rows) {
    ROW(history, y)[x] = scale * nodes[node_index(l, direction, x, y)].flow;
  }
}
)CL"
