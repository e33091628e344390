package svm

import (
	"math/bits"
	"slices"

	"github.com/grwnn/grwnn/data"
)

// graphlets counts the connected induced subgraphs of three and four vertices (Shervashidze et al.,
// 2009), exactly: path, triangle; path, star, cycle, paw, diamond, clique. It counts each shape as a
// subgraph first, and then takes away its copies inside the denser shapes. The graph must be undirected.
func graphlets(g *data.Graph) []float64 {
	lists := neighbourLists(g)
	pairs := func(n float64) float64 { return n * (n - 1) / 2 }
	var wedge, triangle, path, star, cycle, paw, diamond float64
	common, touched := make([]int32, len(lists)), []int32{} // the neighbours that each vertex shares with v
	for v, around := range lists {
		for _, u := range around {
			for _, w := range lists[u] {
				common[w]++
				if common[w] == 1 {
					touched = append(touched, w)
				}
			}
		}
		degree := float64(len(around))
		wedge, star = wedge+pairs(degree), star+pairs(degree)*(degree-2)/3
		for _, u := range around { // each edge is met twice
			shared := float64(common[u])
			triangle, paw, diamond = triangle+shared, paw+shared*(degree-2)/2, diamond+pairs(shared)/2
			path += ((degree-1)*float64(len(lists[u])-1) - shared) / 2
		}
		for _, w := range touched {
			if int(w) != v {
				cycle += pairs(float64(common[w])) / 4
			}
			common[w] = 0
		}
		touched = touched[:0]
	}
	triangle /= 6
	clique := cliques(lists)
	diamond -= 6 * clique
	cycle -= diamond + 3*clique
	paw -= 4*diamond + 12*clique
	star -= paw + 2*diamond + 4*clique
	path -= 2*paw + 4*cycle + 6*diamond + 12*clique
	return []float64{wedge - 3*triangle, triangle, path, star, cycle, paw, diamond, clique}
}

// cliques counts those of four vertices, as the triangles among each vertex's neighbours of higher degree.
func cliques(lists [][]int32) float64 {
	higher := make([][]int32, len(lists))
	for v, around := range lists {
		higher[v] = slices.DeleteFunc(slices.Clone(around), func(u int32) bool {
			return len(lists[u]) < len(around) || len(lists[u]) == len(around) && int(u) < v
		})
	}
	count, position := 0, make([]int, len(lists)) // from 1, among the neighbours at hand
	for _, around := range higher {
		words := (len(around) + 63) / 64
		rows := make([]uint64, len(around)*words)
		for i, u := range around {
			position[u] = i + 1
		}
		edges := func(visit func(i, j int)) {
			for i, u := range around {
				for _, w := range higher[u] {
					if position[w] > 0 {
						visit(i, position[w]-1)
					}
				}
			}
		}
		edges(func(i, j int) { rows[i*words+j/64] |= 1 << (j % 64) })
		edges(func(i, j int) {
			for word := range words {
				count += bits.OnesCount64(rows[i*words+word] & rows[j*words+word])
			}
		})
		for _, u := range around {
			position[u] = 0
		}
	}
	return float64(count)
}
