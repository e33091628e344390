package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// nodeLink reads what networkx's node_link_data gives: one graph, an array of them, or one a line.
type nodeLink struct {
	*draft
	*json.Decoder
	text    []byte
	at      place
	counted int64 // the bytes whose lines at has
}

func (d *draft) readNodeLink(files fs.FS, name string) error {
	file, err := openText(files, name, maxDocument) // all of it may be one line
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return &ParseError{File: name, Err: err}
	}
	r := &nodeLink{draft: d, Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, at: place{file: name, line: 1}}
	r.UseNumber()
	for err == nil && r.InputOffset() < int64(len(bytes.TrimRight(text, " \t\r\n"))) {
		var token json.Token
		switch token, err = r.Token(); {
		case token == json.Delim('{'):
			err = r.graph()
		case err == nil && token != json.Delim('[') && token != json.Delim(']'):
			err = fmt.Errorf("%.40v is not a graph", token)
		}
	}
	if _, end := r.Token(); err == nil && (!errors.Is(end, io.EOF) || bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) != bytes.HasSuffix(bytes.TrimSpace(text), []byte("]"))) {
		err = io.EOF
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	} else if syntax, is := errors.AsType[*json.SyntaxError](err); is && (strings.Contains(syntax.Error(), "'N'") || strings.Contains(syntax.Error(), "'I'")) {
		err = fmt.Errorf("%w: NaN and Infinity are not finite numbers", err)
	}
	return r.here().located(err)
}

// here returns the line on which the next value starts.
func (r *nodeLink) here() place {
	next := int64(len(r.text) - len(bytes.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:")))
	if next > r.counted && next < int64(len(r.text)) {
		r.at.line, r.counted = r.at.line+bytes.Count(r.text[r.counted:next], []byte("\n")), next
	}
	return r.at
}

type jsonItem struct {
	at     place
	fields map[string]any
}

// graph reads an object whose opening brace has been read.
func (r *nodeLink) graph() error {
	g, lists, way := r.addGraph(r.here(), ""), map[string][]jsonItem{}, unstated
	for r.More() {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		var value any
		if key == "nodes" || key == "links" || key == "edges" {
			lists[key], err = r.items(key)
		} else {
			err = r.Decode(&value)
		}
		if err != nil {
			return err
		}
		own, _ := value.(map[string]any)
		if directed, is := value.(bool); is && key == "directed" {
			way = stated(directed)
		} else if key == "adjacency" {
			return errors.New("this is networkx's adjacency format: write node_link_data")
		} else if key != "graph" && key != "multigraph" {
			own = map[string]any{key: value}
		}
		for _, v := range spread(own) {
			r.describe(g, v.name, v.text)
		}
	}
	if _, err := r.Token(); err != nil {
		return err
	}
	if err := r.about.checkSize(r.at); err != nil {
		return err
	}
	return r.fill(g, lists["nodes"], append(lists["links"], lists["edges"]...), way)
}

func (r *nodeLink) items(key string) (items []jsonItem, err error) {
	if token, err := r.Token(); err != nil || token != json.Delim('[') {
		return nil, errors.Join(err, fmt.Errorf("%s must be an array of objects", key))
	}
	for r.More() {
		item := jsonItem{at: r.here()}
		if err := r.Decode(&item.fields); err != nil {
			if _, wrong := errors.AsType[*json.UnmarshalTypeError](err); wrong {
				return nil, item.at.fault("%s must be an array of objects", key)
			}
			return nil, err
		}
		items = append(items, item)
	}
	_, err = r.Token()
	return items, err
}

func (r *nodeLink) fill(g *draftGraph, nodes, edges []jsonItem, way direction) error {
	for position, node := range nodes {
		id, has := node.fields["id"]
		if delete(node.fields, "id"); !has {
			id = position
		}
		row, err := r.declare(g, node.at, spelled(id))
		if err != nil {
			return err
		}
		for _, v := range spread(node.fields) {
			r.vertices.set(row, v.name, v.text)
		}
	}
	for _, e := range edges {
		if e.fields["source"] == nil || e.fields["target"] == nil {
			return e.at.fault("an edge needs a source and a target")
		}
		if err := r.join(g, e.at, spelled(e.fields["source"]), spelled(e.fields["target"]), spread(e.fields), way); err != nil {
			return err
		}
	}
	return nil
}

// spelled writes an identifier, which is an array where networkx had a tuple.
func spelled(id any) string {
	if text, is := id.(string); is {
		return text
	}
	text, _ := json.Marshal(id) // it came from JSON
	return string(text)
}

// spread returns an object's values by name, with an array of several as x[0], x[1] and so on. It leaves out objects.
func spread(fields map[string]any) (values []namedText) {
	var add func(name string, value any)
	add = func(name string, value any) {
		switch v := value.(type) {
		case nil, map[string]any:
		case []any:
			for i, entry := range v {
				if len(v) == 1 {
					add(name, entry)
				} else {
					add(fmt.Sprintf("%s[%d]", name, i), entry)
				}
			}
		default:
			values = append(values, namedText{name, fmt.Sprint(v)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		add(name, fields[name])
	}
	return values
}
