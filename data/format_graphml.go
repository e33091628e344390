package data

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
)

type graphmlKey struct {
	ID      string  `xml:"id,attr"`
	For     string  `xml:"for,attr"`
	Name    string  `xml:"attr.name,attr"`
	Drawing string  `xml:"yfiles.type,attr"`
	Default *string `xml:"default"`
}

type graphmlData struct {
	Key  string `xml:"key,attr"`
	Text string `xml:",chardata"`
	// Shapes is how yEd draws a node, with the text on it.
	Shapes []struct {
		Labels []string `xml:"NodeLabel"`
	} `xml:",any"`
}

// graphmlItem is a graph, a node or an edge.
type graphmlItem struct {
	line       int
	attributes map[string]string
	data       []graphmlData
	keys       []graphmlKey
	inner      map[string][]*graphmlItem // by the element's name
}

// maxNesting bounds the groups within groups.
const maxNesting = 200

func (item *graphmlItem) decode(r *xml.Decoder, start xml.StartElement, depth int) error {
	item.line, _ = r.InputPos()
	item.attributes = map[string]string{}
	for _, a := range start.Attr {
		item.attributes[a.Name.Local] = a.Value
	}
	for {
		token, err := r.Token()
		if _, ended := token.(xml.EndElement); ended || err != nil {
			return err
		}
		child, opens := token.(xml.StartElement)
		switch kind := child.Name.Local; {
		case !opens:
		case depth > maxNesting:
			err = errors.New("the groups are nested too deep")
		case kind == "hyperedge":
			err = errors.New("hyperedges are not supported")
		case kind == "key":
			item.keys = append(item.keys, graphmlKey{})
			err = r.DecodeElement(&item.keys[len(item.keys)-1], &child)
		case kind == "data":
			item.data = append(item.data, graphmlData{})
			err = r.DecodeElement(&item.data[len(item.data)-1], &child)
		case kind == "graph" || kind == "node" || kind == "edge":
			if item.inner == nil {
				item.inner = map[string][]*graphmlItem{}
			}
			item.inner[kind] = append(item.inner[kind], &graphmlItem{})
			err = item.inner[kind][len(item.inner[kind])-1].decode(r, child, depth+1)
		default:
			err = r.Skip()
		}
		if err != nil {
			return err
		}
	}
}

func parseGraphML(files fs.FS, name string) (*graphmlItem, error) {
	file, err := openText(files, name, maxDocument)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, root := xml.NewDecoder(file), &graphmlItem{}
	r.CharsetReader = func(declared string, text io.Reader) (io.Reader, error) {
		encoding, err := ianaindex.IANA.Encoding(declared)
		if encoding == nil || strings.HasPrefix(strings.ToLower(declared), "utf") { // decoded already
			return text, err
		}
		return encoding.NewDecoder().Reader(text), nil
	}
	for err == nil {
		var token xml.Token
		if token, err = r.Token(); errors.Is(err, io.EOF) {
			err = errors.New("there is no graphml element")
		} else if start, opens := token.(xml.StartElement); opens && start.Name.Local == "graphml" {
			if err = root.decode(r, start, 0); err == nil {
				return root, nil
			}
		}
	}
	line, _ := r.InputPos()
	return nil, &ParseError{name, line, err}
}

// readGraphML reads each top-level graph. Nested graphs, which yEd writes for groups, are flattened,
// and a group is a vertex only if an edge ends at it.
func (d *draft) readGraphML(files fs.FS, name string) error {
	root, err := parseGraphML(files, name)
	if err != nil {
		return err
	}
	for _, top := range root.inner["graph"] {
		g := d.addGraph(place{file: name, line: top.line}, top.attributes["id"])
		for _, v := range top.values(root.keys, "graph") {
			d.describe(g, v.name, v.text)
		}
		if err := d.addGraphML(g, name, root.keys, top); err != nil {
			return err
		}
	}
	return nil
}

// describe sets one of a graph's own properties, which may be its name.
func (d *draft) describe(g *draftGraph, name, text string) {
	if indexOfName(slices.Concat(graphKeys, []string{"name", "id"}), name) < 0 || lists([]string{d.options.Target, d.options.Group}, name) {
		d.about.set(g.row, name, text)
	} else if text != "" {
		g.name = text
	}
}

type namedText struct{ name, text string }

// values returns an item's data in the order of the keys, with their defaults.
func (item *graphmlItem) values(keys []graphmlKey, kind string) (values []namedText) {
	for _, key := range keys {
		at := slices.IndexFunc(item.data, func(d graphmlData) bool { return d.Key == key.ID })
		switch name := cmp.Or(key.Name, key.ID); {
		case key.For != kind && key.For != "all" && key.For != "":
		case at >= 0 && key.Drawing == "":
			if text := strings.TrimSpace(item.data[at].Text); text != "" {
				values = append(values, namedText{name, text})
			}
		case at >= 0 && len(item.data[at].Shapes) > 0 && len(item.data[at].Shapes[0].Labels) > 0:
			values = append(values, namedText{"label", item.data[at].Shapes[0].Labels[0]})
		case key.Default != nil && strings.TrimSpace(*key.Default) != "":
			values = append(values, namedText{name, strings.TrimSpace(*key.Default)})
		}
	}
	return values
}

// flatten returns the nodes and edges of a graph and of all within it. Each edge gets its attribute directed.
func (item *graphmlItem) flatten(directed string) (nodes, edges []*graphmlItem) {
	directed = cmp.Or(map[string]string{"directed": "true", "undirected": "false"}[item.attributes["edgedefault"]], directed)
	for _, e := range item.inner["edge"] {
		e.attributes["directed"], edges = cmp.Or(e.attributes["directed"], directed), append(edges, e)
	}
	for _, node := range item.inner["node"] {
		nodes = append(nodes, node)
		for _, group := range node.inner["graph"] {
			innerNodes, innerEdges := group.flatten(directed)
			nodes, edges = append(nodes, innerNodes...), append(edges, innerEdges...)
		}
	}
	return nodes, edges
}

func (d *draft) addGraphML(g *draftGraph, file string, keys []graphmlKey, top *graphmlItem) error {
	nodes, edges := top.flatten("")
	ends, groups := map[string]bool{}, 0
	for _, e := range edges {
		ends[e.attributes["source"]], ends[e.attributes["target"]] = true, true
	}
	for _, node := range nodes {
		if len(node.inner["graph"]) > 0 && !ends[node.attributes["id"]] {
			groups++
			continue
		}
		row, err := d.declare(g, place{file: file, line: node.line}, node.attributes["id"])
		if err != nil {
			return err
		}
		for _, v := range node.values(keys, "node") {
			d.vertices.set(row, v.name, v.text)
		}
	}
	if groups > 0 {
		d.dataset.notice("%s: %d groups are dissolved into their vertices", file, groups)
	}
	for _, e := range edges {
		way := map[string]direction{"true": oneWay, "1": oneWay, "false": bothWays, "0": bothWays}[e.attributes["directed"]]
		if err := d.join(g, place{file: file, line: e.line}, e.attributes["source"], e.attributes["target"], e.values(keys, "edge"), way); err != nil {
			return err
		}
	}
	return nil
}

// join adds an edge between vertices that the graph has declared, with the weight among its values.
func (d *draft) join(g *draftGraph, at place, from, to string, values []namedText, way direction) error {
	for _, end := range []string{from, to} {
		if !g.has(end) {
			return at.fault("the edge ends at %.40q, which is not a vertex of its graph", end)
		}
	}
	weight := ""
	if found := slices.IndexFunc(values, func(v namedText) bool { return indexOfName(d.weightKeys(), v.name) >= 0 }); found >= 0 {
		weight = values[found].text
	}
	return d.addEdge(g, at, from, to, weight, way)
}
