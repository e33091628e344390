package course_test

import (
	"fmt"

	"github.com/grwnn/grwnn/notebooks/course"
)

func ExampleCountWalks() {
	all, _ := course.CountWalks(course.Cycle(5), 3)
	fmt.Println(all)
	// Output: 40
}
