package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/text"
)

// The usual names of columns, the likeliest first.
var (
	GraphKeys    = strings.Fields("graph graph_id graph_name graph_index graph_idx gid")
	RowKeys      = slices.Concat(GraphKeys, strings.Fields("id name file filename mol_id molecule_id compound_id title"))
	VertexKeys   = strings.Fields("vertex vertex_id node node_id id name")
	SourceKeys   = strings.Fields("source from src source_id from_node_id node1 vertex1 u")
	EndKeys      = strings.Fields("target to dst dest destination target_id to_node_id node2 vertex2 v")
	weightKeys   = strings.Fields("weight edge_weight weights")
	smilesKeys   = strings.Fields("smiles canonical_smiles isomeric_smiles smiles_string smi")
	ClassKeys    = strings.Fields("label class graph_label category")
	TargetKeys   = slices.Concat(ClassKeys, strings.Fields("target y activity"))
	GroupKeys    = strings.Fields("group group_id scaffold")
	SplitKeys    = strings.Fields("split fold partition subset set")
	CategoryKeys = strings.Fields("label labels node_label vertex_label type node_type class category kind tag element atom atom_type atomic_num")
)

// SubjectKeys are the likeliest names of a column of subjects.
var SubjectKeys = strings.Fields("subject subject_id participant participant_id patient patient_id")

const kinds = "animal|mouse|rat|monkey|fish|donor|family|litter|individual|person"

// These match a column's name as text.Plain gives it. A KindName may as well be a class, as an animal's species is.
var (
	subjectName = regexp.MustCompile(`^(src|u|unique)?(subject|subj|sub|participant|patient|volunteer|` + kinds + `)(id|no|nr|num|number|code|name|key)?$|^(p|pt|e)id$`)
	KindName    = regexp.MustCompile(`^(` + kinds + `)$`)
)

// IsGroupName reports whether a column's name says that it holds subjects or other groups.
func IsGroupName(column string) bool {
	return text.Lists(GroupKeys, column) || subjectName.MatchString(text.Plain(column))
}

var bidsEntity = regexp.MustCompile(`(?i)(?:^|_)(sub-[a-z0-9]+)`)

// BIDSSubject returns the sub-01 of a name such as sub-01_ses-2_dwi, or "".
func BIDSSubject(name string) string {
	if found := bidsEntity.FindStringSubmatch(name); found != nil {
		return found[1]
	}
	return ""
}
