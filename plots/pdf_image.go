package plots

import (
	"image"

	"gonum.org/v1/plot/vg"
)

// DrawImage mirrors the picture first, because gonum's PDF canvas draws it upside down.
func (c pdfCanvas) DrawImage(box vg.Rectangle, picture image.Image) {
	c.Push()
	c.Translate(vg.Point{Y: box.Min.Y + box.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(box, picture)
	c.Pop()
}
