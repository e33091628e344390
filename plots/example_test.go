package plots_test

import (
	"fmt"
	"log"

	"github.com/grwnn/grwnn/plots"
)

func ExampleChart() {
	chart := plots.Chart{XLabel: "length", YLabel: "walks", LogY: true}
	for length, walks := range []float64{12, 32, 108} {
		chart.Add("G × H", float64(length), walks)
	}
	picture, err := plots.Row(chart).Encode("png")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", picture[1:4])
	// Output: PNG
}
