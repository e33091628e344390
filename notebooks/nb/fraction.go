package nb

import (
	"fmt"
	"go/ast"
	"go/token"
	"strconv"

	"github.com/grwnn/grwnn/internal/usercode"
)

// checkFractions returns an error for the first fraction of whole numbers that Go makes 0, such as
// 1/20. The paper writes λ so, and a setting of 0 means its default, so nothing else would show it.
func (c *cell) checkFractions() error {
	for node := range ast.Preorder(c.file) {
		fraction, isBinary := node.(*ast.BinaryExpr)
		if !isBinary || fraction.Op != token.QUO {
			continue
		}
		top, topIsWhole := whole(fraction.X)
		bottom, bottomIsWhole := whole(fraction.Y)
		if !topIsWhole || !bottomIsWhole || top == 0 || bottom == 0 || top/bottom != 0 {
			continue
		}
		return fmt.Errorf("%s is 0 in Go, which divides whole numbers without a remainder: write %d.0/%s%s",
			c.textOf(fraction), top, c.textOf(fraction.Y), usercode.Place(c.lines.Name(), c.lines.Line(fraction.Pos())))
	}
	return nil
}

func (c *cell) textOf(n ast.Node) []byte {
	return c.text[c.lines.Offset(n.Pos()):c.lines.Offset(n.End())]
}

// whole returns the value of an expression that holds only whole numbers, signs, sums and products.
func whole(expression ast.Expr) (value int64, isWhole bool) {
	switch e := ast.Unparen(expression).(type) {
	case *ast.BasicLit:
		value, err := strconv.ParseInt(e.Value, 0, 64)
		return value, err == nil
	case *ast.UnaryExpr:
		value, isWhole = whole(e.X)
		return -value, isWhole && e.Op == token.SUB
	case *ast.BinaryExpr:
		x, xIsWhole := whole(e.X)
		y, yIsWhole := whole(e.Y)
		value, known := map[token.Token]int64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y}[e.Op]
		return value, known && xIsWhole && yIsWhole
	}
	return 0, false
}
