package format

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// edgeList reads one graph from lines of two vertices and an optional weight.
type edgeList struct {
	*edgeTable
	text.Loose
	// hashtags is true if the names of vertices start with #, which then begins no comment unless a space follows.
	hashtags bool
	// header names the columns, or is nil. With rowNames, every later line has one more value in front, as R writes it.
	header   []string
	rowNames bool
}

// edgeLine is a line of an edge list.
type edgeLine struct {
	at     text.Place
	text   string
	fields []string
	// dictionary is what networkx writes after an edge, from its opening brace on.
	dictionary string
}

func (l *edgeList) parse(at text.Place, text string) edgeLine {
	line := edgeLine{at: at, text: text}
	if start := strings.IndexByte(text, '{'); start > 0 && strings.ContainsRune(" \t,;", rune(text[start-1])) {
		line.text, line.dictionary = text[:start-1], text[start:]
	}
	line.text = l.withoutComment(line.text)
	line.fields = l.Fields(line.text)
	return line
}

var commentStart = regexp.MustCompile(`[ \t]#`)

// withoutComment cuts a comment off an edge. The first # may begin the name of its second vertex.
func (l *edgeList) withoutComment(text string) string {
	if !strings.Contains(text, "#") {
		return text
	}
	for _, found := range commentStart.FindAllStringIndex(text, 3) {
		before := strings.TrimSpace(text[:found[0]])
		if strings.Count(before, `"`)%2 == 0 && len(l.Fields(before)) >= 2 {
			return before
		}
	}
	return text
}

// edgeLines yields the lines that are no comments.
func (l *edgeList) edgeLines() iter.Seq[edgeLine] {
	return func(yield func(edgeLine) bool) {
		for at, written := range l.EveryLine() {
			startsWithName := l.hashtags && hashtag.MatchString(written)
			if text.IsComment(written) && !startsWithName {
				continue
			}
			if line := l.parse(at, written); len(line.fields) > 0 && !yield(line) {
				return
			}
		}
	}
}

var hashtag = regexp.MustCompile(`^#[^\s#]`)

// findHashtags decides whether lines such as "#go ann" are edges. They are if such a name also ends an edge.
func (l *edgeList) findHashtags() {
	if !strings.Contains(l.Text, "#") {
		return
	}
	doubtful := 0
	for at, written := range l.EveryLine() {
		if !strings.Contains(written, "#") || text.IsComment(written) && !hashtag.MatchString(written) {
			continue
		}
		line := l.parse(at, written)
		fields := line.fields
		if len(fields) >= 2 && hashtag.MatchString(fields[1]) {
			l.hashtags = true
		}
		isEdge := len(fields) == 2 || len(fields) == 3 && text.IsNumber(fields[2])
		if hashtag.MatchString(written) && isEdge && !namesEnds(fields) {
			doubtful++
		}
	}
	if l.hashtags {
		l.RemarkOn(l.File, "names start with #, so a comment needs a space after its #")
	} else if doubtful > 0 {
		l.NoticeOn(l.File, "%d lines that look like edges start with #, and are taken for comments; put such a name in quotes", doubtful)
	}
}

// readEdgeList takes the header from a comment, if one has it.
func (t *edgeTable) readEdgeList(text text.Loose, commented *text.Table) error {
	l := &edgeList{edgeTable: t, Loose: text}
	l.findHashtags()
	if text.Titles > 0 {
		l.RemarkOn(l.File, "the text up to line %d is taken for a title", text.Titles)
	}
	if commented != nil {
		l.header = commented.Header
	}
	skipped, err := l.readFirstLine()
	if err != nil {
		return err
	}
	if err := l.checkNotMolecules(); err != nil {
		return err
	}
	width := 0
	for line := range l.edgeLines() {
		fields := line.fields
		if line.at.Line <= skipped || l.header != nil && slices.Equal(fields, l.header) {
			continue
		}
		if l.rowNames {
			fields = fields[1:]
		}
		if width == 0 {
			width = len(fields)
			err = l.checkWidth(line, width)
		} else if len(fields) != width {
			err = line.at.Fault("%d values, but earlier lines have %d; put a name that has spaces in quotes", len(fields), width)
		}
		if err == nil {
			_, err = t.add(line.at, "", fields[0], fields[1], l.values(fields, line.dictionary), draft.Unstated)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkWidth takes the first edge, and says what is made of its columns.
func (l *edgeList) checkWidth(line edgeLine, width int) error {
	unnamed := l.header == nil && l.IsSpreadsheet(line.text)
	switch first := line.fields[0]; {
	case strings.Contains(first, " ") && text.IsAllNumbers(first):
		return line.at.Fault("%.40q would be one vertex: separate all values in the same way", first)
	case width >= 2 && width <= len(l.header):
	case width > 3 && line.dictionary != "":
		return line.at.Fault("%d values stand for an edge's two ends: put names that have spaces in quotes", width)
	case width < 2 || width > 3 || width == 3 && unnamed:
		return line.at.Fault("%d values, and no header above names the columns source and target (with graph and weight, if any), or smiles (see ReadOptions.SMILES); "+
			"nor are the lines a square matrix of numbers", width)
	case unnamed:
		l.RemarkOn(l.File, "no columns are called source and target, so the first line is taken for an edge")
	case width == 3 && l.nameOf(2) == draft.UnnamedWeight:
		l.RemarkOn(l.File, "the third column is taken for the weight")
	}
	return nil
}

// nameOf returns a column's name. With no header, the options may name the third by its number.
func (l *edgeList) nameOf(column int) string {
	switch number := strconv.Itoa(column + 1); {
	case column < len(l.header) && l.header[column] != "":
		return l.header[column]
	case column > 2 || slices.Contains(l.Options.EdgeLabel, number):
		return number
	}
	return draft.UnnamedWeight
}

// pythonEntry matches an entry of a dictionary as Python prints it.
var pythonEntry = regexp.MustCompile(`['"]([^'"]+)['"]: *(?:np\.\w+\()?('[^']*'|"[^"]*"|[^,)}]+)`)

func (l *edgeList) values(fields []string, dictionary string) (values []draft.Value) {
	if dictionary != "" {
		for _, entry := range pythonEntry.FindAllStringSubmatch(dictionary, -1) {
			values = append(values, draft.Value{Name: entry[1], Text: strings.Trim(entry[2], `'" `)})
		}
	}
	for column := 2; column < len(fields); column++ {
		values = append(values, draft.Value{Name: l.nameOf(column), Text: fields[column]})
	}
	return values
}
