R"CL(
// What one pair of a sequence tells the next.

// Adds the trusted nodes of direction 0 to `count`. The items of a row of the launch share a row.
__kernel void count_trusted(lattice l, __global const node* nodes, __global int* count) {
  if (get_global_id(1) >= l.rows)
    return;
  int trusted = 0;
  for (int column = get_global_id(0); column < l.columns; column += get_global_size(0))
    trusted += nodes[get_global_id(1) * l.columns + column].trust > 0;
  atomic_add(count, trusted);
}

// What keeps its speed moves on as it came, which is the way back reversed. After a cut, nothing is
// known. An item takes a node.
__kernel void remember(lattice l, __global const node* nodes, int direction,
                       __global const int* trusted, int fewest, OUTPUT_IMAGE(float2, history)) {
  const float scale = (direction == 0 ? 1 : -1) * (1 << l.level);
  FOR_MY_PIXELS (l.columns, l.rows)
    ROW(history, y)
  [x] = *trusted < fewest ? NAN : scale * nodes[node_index(l, direction, x, y)].flow;
}
)CL"
