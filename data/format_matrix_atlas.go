package data

import "slices"

// vertexNameFeature is the column of categories that says which vertex of an atlas a vertex is.
const vertexNameFeature = "vertex name"

// nameAtlasVertices makes each vertex's name a feature if all graphs are matrices over the same named
// vertices, as the regions of a brain are. A model could otherwise not tell one region from another.
func (d *draft) nameAtlasVertices() {
	if len(d.atlases) != len(d.graphs) {
		return
	}
	differ := slices.ContainsFunc(d.atlases, func(names []string) bool { return !slices.Equal(names, d.atlases[0]) })
	byDefault := d.options.Features == nil && len(d.graphs) > 1 && !differ
	if !byDefault && !lists(d.options.Features, vertexNameFeature) {
		return
	}
	for _, g := range d.graphs {
		for v, row := range g.rows {
			d.vertices.set(row, vertexNameFeature, g.ids.texts[v])
		}
	}
}
