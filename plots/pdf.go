package plots

import (
	"image"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfCanvas draws text as outlines, because gonum's PDF canvas garbles every letter beyond ASCII, such as λ.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	unitsPerEm := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(unitsPerEm)
	for i, letter := range text {
		glyph, _ := face.Face.GlyphIndex(&buffer, letter) // a missing one is the font's box
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, unitsPerEm, nil)
		var path vg.Path
		for _, s := range segments {
			var p [3]vg.Point
			for k, arg := range s.Args {
				p[k] = vg.Point{X: vg.Length(arg.X) * scale, Y: -vg.Length(arg.Y) * scale}
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(p[0])
			case sfnt.SegmentOpLineTo:
				path.Line(p[0])
			case sfnt.SegmentOpQuadTo: // as a cubic curve, the only kind that PDF has
				from := path[len(path)-1].Pos
				path.CubeTo(from.Add(p[0].Sub(from).Scale(2.0/3)), p[1].Add(p[0].Sub(p[1]).Scale(2.0/3)), p[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(p[0], p[1], p[2])
			}
		}
		// A letter is drawn around its own origin, so that its repeats read alike and are compressed away.
		if len(path) > 0 {
			c.Push()
			c.Translate(vg.Point{X: at.X + face.Width(text[:i]), Y: at.Y})
			c.Fill(path)
			c.Pop()
		}
	}
}

// DrawImage mirrors the picture first, because gonum's PDF canvas draws it upside down.
func (c pdfCanvas) DrawImage(box vg.Rectangle, picture image.Image) {
	c.Push()
	c.Translate(vg.Point{Y: box.Min.Y + box.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(box, picture)
	c.Pop()
}
