//! Extends a body to a cycle through every cell. Following it is slow, and sure to reach any apple.

use super::grid::{CellIndex, OneWayGrid};

/// The exit that the cycle takes from each cell. `body` is tail first, and keeps to the rule of a walk.
pub fn exits_of_a_cycle(grid: &OneWayGrid, body: &[CellIndex]) -> Vec<u8> {
    let mut exits: Vec<Option<u8>> = vec![None; grid.cells.len()];
    // Kruskal's algorithm: blocks are joined wherever the body has not decided, and they are apart.
    let mut parents: Vec<usize> = (0..grid.vertices).collect();
    let of_body = body
        .windows(2)
        .map(|pair| (pair[0], Some(u8::from(grid.cells[pair[0]].exits[0].to as usize != pair[1]))));
    for (index, decided) in of_body.chain((0..grid.cells.len()).map(|index| (index, None))) {
        let cell = &grid.cells[index];
        if exits[index].is_some() {
            continue;
        }
        let [own, next] = [cell.vertices[0], cell.exits[1].vertex].map(|it| root(&mut parents, it));
        let exit = decided.unwrap_or(u8::from(own != next && !grid.has_one_exit(index)));
        if exit == 1 {
            parents[own] = next;
        }
        (exits[index], exits[cell.partner as usize]) = (Some(exit), Some(exit));
    }
    exits.into_iter().flatten().collect()
}

fn root(parents: &mut [usize], vertex: u32) -> usize {
    let mut vertex = vertex as usize;
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
