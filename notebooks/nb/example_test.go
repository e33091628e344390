package nb_test

import "github.com/grwnn/grwnn/notebooks/nb"

// In a notebook this is displayed. Elsewhere its HTML is printed.
func ExampleSay() {
	nb.Say("%d < %d", 1, 2)
	// Output: <div class="tex2jax_ignore"><p>1 &lt; 2</p></div>
}
