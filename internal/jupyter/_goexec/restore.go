package goexec

// declareOnly is set while a cell is taken in that an earlier GoNB has run already.
var declareOnly bool

// undo goes back to the declarations and the build's settings before the last cell.
var undo = func() {}

// Begin returns the code of a request to execute. The relay may add two fields: "undo" takes back what
// the last cell declared, and "declare" holds a cell to take in without building or running it.
func (s *State) Begin(request map[string]any) string {
	if request["undo"] == true {
		s.PostExecuteCell()
		undo()
	}
	declared, flags, autoGet := s.Definitions.Copy(), s.GoBuildFlags, s.AutoGet
	undo = func() { s.Definitions, s.GoBuildFlags, s.AutoGet = declared, flags, autoGet }
	var code string
	if code, declareOnly = request["declare"].(string); !declareOnly {
		code, _ = request["code"].(string)
	}
	return code
}
