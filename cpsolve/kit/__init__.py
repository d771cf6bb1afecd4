"""Readers, writers and figures for problem files. A bad input is a `ValueError` with its line."""

from cpsolve.core.figure import Figure
from cpsolve.kit.figures import graph_figure, grid_figure, matrix_figure
from cpsolve.kit.graphs import random_graph, read_graph, simpler_graphs, write_graph
from cpsolve.kit.matrices import Matrix, read_matrix, simpler_matrices, write_matrix
from cpsolve.kit.numbers import Numbers, whole
from cpsolve.kit.parts import read_edges, read_grid, read_row, read_vertex_set, write_rows

__all__ = [
    "Figure",
    "Matrix",
    "Numbers",
    "graph_figure",
    "grid_figure",
    "matrix_figure",
    "random_graph",
    "read_edges",
    "read_graph",
    "read_grid",
    "read_matrix",
    "read_row",
    "read_vertex_set",
    "simpler_graphs",
    "simpler_matrices",
    "whole",
    "write_graph",
    "write_matrix",
    "write_rows",
]
