package format

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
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

// graphmlItem is the whole file, a graph, a node or an edge.
type graphmlItem struct {
	line        int
	ID          string         `xml:"id,attr"`
	Source      string         `xml:"source,attr"`
	Target      string         `xml:"target,attr"`
	Directed    string         `xml:"directed,attr"`
	EdgeDefault string         `xml:"edgedefault,attr"`
	Keys        []graphmlKey   `xml:"key"`
	Data        []graphmlData  `xml:"data"`
	Graphs      []*graphmlItem `xml:"graph"`
	Nodes       []*graphmlItem `xml:"node"`
	Edges       []*graphmlItem `xml:"edge"`
	Hyperedge   *graphmlItem   `xml:"hyperedge"`
}

// UnmarshalXML adds the line to what the tags read. Package xml bounds the groups within groups.
func (item *graphmlItem) UnmarshalXML(r *xml.Decoder, start xml.StartElement) error {
	if start.Name.Local == "hyperedge" {
		return errors.New("hyperedges are not supported")
	}
	type byTags graphmlItem
	item.line, _ = r.InputPos()
	return r.DecodeElement((*byTags)(item), &start)
}

func parseGraphML(files fs.FS, name string) (*graphmlItem, error) {
	file, err := text.Open(files, name, text.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, root := xml.NewDecoder(text.Decode(file)), &graphmlItem{}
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
			if err = r.DecodeElement(root, &start); err == nil {
				return root, nil
			}
		} else if refusal, known := unread["."+start.Name.Local]; opens && known { // GEXF and GXL
			err = refusal
		}
	}
	if strings.Contains(err.Error(), "max depth") { // package xml does not export that error
		err = errors.New("the groups are nested too deep")
	}
	line, _ := r.InputPos()
	return nil, text.Place{File: name, Line: line}.Located(err)
}

// readGraphML reads each top-level graph. Nested graphs, which yEd writes for groups, are flattened,
// and a group is a vertex only if an edge ends at it.
func (r *Reader) readGraphML(name string) error {
	root, err := parseGraphML(r.files, name)
	if err != nil {
		return err
	}
	keys := indexKeys(root.Keys)
	r.ByGephi = r.ByGephi || keys.byID["size"] != nil // other programs number their keys, or give them a prefix
	for _, top := range root.Graphs {
		g := r.AddGraph(text.Place{File: name, Line: top.line}, top.ID)
		for _, v := range r.valuesOf(top, "graph", name, keys) {
			r.Describe(g, v.Name, v.Text)
		}
		if err := r.addGraphML(g, name, keys, top); err != nil {
			return err
		}
	}
	return nil
}

// graphmlKeys finds the keys that an item has values for, in a time that does not grow with the others.
type graphmlKeys struct {
	all      []graphmlKey
	byID     map[string][]int
	defaults []int
}

func indexKeys(all []graphmlKey) graphmlKeys {
	keys := graphmlKeys{all: all, byID: map[string][]int{}}
	for at, key := range all {
		keys.byID[key.ID] = append(keys.byID[key.ID], at)
		if key.Default != nil {
			keys.defaults = append(keys.defaults, at)
		}
	}
	return keys
}

// valuesOf returns an item's data in the order of the keys, with their defaults.
func (r *Reader) valuesOf(item *graphmlItem, kind, file string, keys graphmlKeys) (values []draft.Value) {
	given, positions := map[string]graphmlData{}, slices.Clone(keys.defaults)
	for _, data := range slices.Backward(item.Data) {
		given[data.Key] = data
		positions = append(positions, keys.byID[data.Key]...)
		if keys.byID[data.Key] == nil {
			r.NoticeOn(file, "no key declares the data %.40q, so it is not read", data.Key)
		}
	}
	slices.Sort(positions)
	for _, at := range slices.Compact(positions) {
		key := keys.all[at]
		data, has := given[key.ID]
		value := draft.Value{Name: cmp.Or(key.Name, key.ID)}
		switch {
		case key.For != kind && key.For != "all" && key.For != "":
		case has && key.Drawing == "":
			value.Text = data.Text
		case has && len(data.Shapes) > 0 && len(data.Shapes[0].Labels) > 0:
			value = draft.Value{Name: "label", Text: data.Shapes[0].Labels[0]}
		case key.Default != nil:
			value.Text = *key.Default
		}
		if value.Text = strings.TrimSpace(value.Text); value.Text != "" {
			values = append(values, value)
		}
	}
	return values
}

// flatten appends the nodes and edges of a graph and of all within it. Each edge gets its attribute directed.
func (item *graphmlItem) flatten(nodes, edges []*graphmlItem, directed string) (_, _ []*graphmlItem) {
	directed = cmp.Or(map[string]string{"directed": "true", "undirected": "false"}[item.EdgeDefault], directed)
	for _, e := range item.Edges {
		e.Directed, edges = cmp.Or(e.Directed, directed), append(edges, e)
	}
	for _, node := range item.Nodes {
		nodes = append(nodes, node)
		for _, group := range node.Graphs {
			nodes, edges = group.flatten(nodes, edges, directed)
		}
	}
	return nodes, edges
}

func (r *Reader) addGraphML(g *draft.Graph, file string, keys graphmlKeys, top *graphmlItem) error {
	nodes, edges := top.flatten(nil, nil, "")
	if (len(nodes)+len(edges)+len(r.Vertices.Places))*len(keys.defaults) > draft.MaxCells {
		return text.Place{File: file, Line: top.line}.Fault("the keys' defaults would give more than the limit of %d values", draft.MaxCells)
	}
	ends, groups := map[string]bool{}, 0
	for _, e := range edges {
		ends[e.Source], ends[e.Target] = true, true
	}
	for _, node := range nodes {
		if len(node.Graphs) > 0 && !ends[node.ID] {
			groups++
			continue
		}
		row, err := r.Declare(g, text.Place{File: file, Line: node.line}, node.ID)
		if err != nil {
			return err
		}
		for _, v := range r.valuesOf(node, "node", file, keys) {
			r.Vertices.Set(row, v.Name, v.Text)
		}
	}
	if groups > 0 {
		r.RemarkOn(file, "%d groups are dissolved into their vertices", groups)
	}
	for _, e := range edges {
		way := map[string]draft.Direction{"true": draft.OneWay, "1": draft.OneWay, "false": draft.BothWays, "0": draft.BothWays}[e.Directed]
		if err := r.Join(g, text.Place{File: file, Line: e.line}, e.Source, e.Target, r.valuesOf(e, "edge", file, keys), way); err != nil {
			return err
		}
	}
	return nil
}
