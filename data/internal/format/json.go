package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// jsonReader finds the graphs of a JSON file: one, an array of them, one on each line, or an object of
// them by name. It knows the line of each, and of each of their vertices and edges.
type jsonReader struct {
	*draft.Draft
	*json.Decoder
	text    []byte
	at      text.Place
	counted int64 // the bytes whose lines at has
}

// jsonItem is a value with its line.
type jsonItem struct {
	at    text.Place
	value any
}

// jsonObject keeps its members in the file's order. Those with the keys of vertices and edges are in lists.
type jsonObject struct {
	at      text.Place
	keys    []string
	members map[string]jsonItem
	lists   map[string][]jsonItem
}

var jsonLists = []string{"nodes", "vertices", "links", "edges", "edge_list"}

func (r *Reader) readJSON(name string) error {
	content, err := text.ReadAll(r.files, name)
	if err != nil {
		return err
	}
	content = bytes.TrimRight(content, " \t\n") // so that a file which ends inside a value is cut short
	j := &jsonReader{Draft: r.Draft, Decoder: json.NewDecoder(bytes.NewReader(content)), text: content, at: text.Place{File: name, Line: 1}}
	j.UseNumber()
	for err == nil && j.InputOffset() < int64(len(content)) {
		err = j.topLevel()
	}
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isSyntax && strings.Contains(syntax.Error(), "unexpected end"):
		err = errors.New("the file is cut short")
	case isSyntax && (strings.Contains(syntax.Error(), "'N'") || strings.Contains(syntax.Error(), "'I'")):
		err = fmt.Errorf("%w: NaN and Infinity are not finite numbers", err)
	}
	return j.here().Located(err)
}

// rest returns the text from the next value on.
func (r *jsonReader) rest() []byte { return bytes.TrimLeft(r.text[r.InputOffset():], " \t\n,:") }

// here returns the line on which the next value starts.
func (r *jsonReader) here() text.Place {
	next := int64(len(r.text) - len(r.rest()))
	if next > r.counted && next < int64(len(r.text)) {
		r.at.Line += bytes.Count(r.text[r.counted:next], []byte("\n"))
		r.counted = next
	}
	return r.at
}

func (r *jsonReader) next(opening string) bool { return bytes.HasPrefix(r.rest(), []byte(opening)) }

func (r *jsonReader) item() (jsonItem, error) {
	item := jsonItem{at: r.here()}
	err := r.Decode(&item.value)
	return item, err
}

// within calls read until the array or object that comes next has ended.
func (r *jsonReader) within(read func() error) error {
	_, err := r.Token()
	for err == nil && r.More() {
		err = read()
	}
	if err == nil {
		_, err = r.Token()
	}
	return err
}

// topLevel reads a graph, or an array of graphs or of one graph's edges.
func (r *jsonReader) topLevel() error {
	if !r.next("[") {
		return r.element()
	}
	loose := jsonObject{at: r.here(), lists: map[string][]jsonItem{}}
	err := r.within(func() error {
		if !r.next("[") {
			return r.element()
		}
		item, err := r.item()
		if isPairs(item.value) {
			return r.addMember("", item)
		}
		loose.lists["edges"] = append(loose.lists["edges"], item)
		return err
	})
	if err != nil || len(loose.lists) == 0 {
		return err
	}
	return r.addJSONGraph("", loose)
}

// element reads an object, which is a graph or holds graphs.
func (r *jsonReader) element() error {
	if !r.next("{") {
		item, err := r.item()
		if err == nil {
			err = item.at.Fault("%.40v is not a graph", spelled(item.value))
		}
		return err
	}
	object, err := r.object()
	if err != nil {
		return err
	}
	if object.isGraph() {
		return r.addJSONGraph("", object)
	}
	return r.addCollection(object)
}

func (r *jsonReader) object() (jsonObject, error) {
	object := jsonObject{at: r.here(), members: map[string]jsonItem{}, lists: map[string][]jsonItem{}}
	err := r.within(func() error {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if _, isList := object.lists[key]; isList || object.has(key) {
			return fmt.Errorf("the object has %.40q twice", key)
		}
		if !slices.Contains(jsonLists, key) || !r.next("[") {
			object.keys = append(object.keys, key)
			object.members[key], err = r.item()
			return err
		}
		object.lists[key] = nil
		return r.within(func() error {
			item, err := r.item()
			object.lists[key] = append(object.lists[key], item)
			return err
		})
	})
	return object, err
}

// objectOf is object for one that has been decoded whole.
func objectOf(at text.Place, fields map[string]any) jsonObject {
	object := jsonObject{at: at, members: map[string]jsonItem{}, lists: map[string][]jsonItem{}}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if values, isArray := fields[key].([]any); isArray && slices.Contains(jsonLists, key) {
			object.lists[key] = itemsOf(at, values)
		} else {
			object.keys = append(object.keys, key)
			object.members[key] = jsonItem{at, fields[key]}
		}
	}
	return object
}

func itemsOf(at text.Place, values []any) []jsonItem {
	return xslices.Map(values, func(value any) jsonItem { return jsonItem{at, value} })
}

func (o jsonObject) has(key string) bool {
	_, has := o.members[key]
	return has
}

func (o jsonObject) isGraph() bool { return len(o.lists) > 0 || o.has("edge_index") }

// isPairs holds for an array of arrays of two or three values, which is how a graph may be given whole.
func isPairs(value any) bool {
	values, _ := value.([]any)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value any) bool {
		pair, _ := value.([]any)
		return len(pair) < 2 || len(pair) > 3
	})
}

// addCollection reads an object of graphs by their names, as Karate Club has them, or one with an array "graphs".
func (r *jsonReader) addCollection(object jsonObject) error {
	if object.has("elements") {
		return object.at.Located(unreadFormat{"Cytoscape's JSON", "write GraphML, or networkx's node_link_data"})
	}
	list := object.members["graphs"]
	if graphs, isArray := list.value.([]any); isArray {
		if others := slices.DeleteFunc(object.keys, func(key string) bool { return key == "graphs" }); len(others) > 0 {
			r.RemarkOn(r.at.File, "these members beside the graphs are not used: %s", text.Listed(others))
		}
		for _, graph := range itemsOf(list.at, graphs) {
			if err := r.addMember("", graph); err != nil {
				return err
			}
		}
		return nil
	}
	if len(object.keys) == 0 {
		return object.at.Fault("an empty object is not a graph")
	}
	for _, name := range object.keys {
		if err := r.addMember(name, object.members[name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) addMember(name string, member jsonItem) error {
	fields, _ := member.value.(map[string]any)
	if isPairs(member.value) {
		fields = map[string]any{"edges": member.value}
	}
	object := objectOf(member.at, fields)
	if !object.isGraph() {
		return member.at.Fault("neither this object nor its member %.40q is a graph, which has an array called nodes, links, edges or edge_index", name)
	}
	return r.addJSONGraph(name, object)
}

// spelled writes an identifier, which is an array where networkx had a tuple.
func spelled(id any) string {
	switch text := id.(type) {
	case string:
		return text
	case json.Number:
		return string(text)
	}
	text, _ := json.Marshal(id) // it came from JSON
	return string(text)
}

// spread returns an object's values by name, with an array of several as x[0], x[1] and so on.
func (r *jsonReader) spread(fields map[string]any) (values []draft.Value) {
	var add func(name string, value any)
	add = func(name string, value any) {
		switch v := value.(type) {
		case nil:
		case map[string]any:
			if len(v) > 0 {
				r.RemarkOn(r.at.File, "%.40q holds objects, which are not read", text.ArrayOf(name))
			}
		case []any:
			for i, entry := range v {
				if len(v) == 1 {
					add(name, entry)
				} else {
					add(fmt.Sprintf("%s[%d]", name, i), entry)
				}
			}
		default:
			values = append(values, draft.Value{Name: name, Text: spelled(v)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		add(name, fields[name])
	}
	return values
}
