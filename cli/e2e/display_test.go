//go:build unix

package e2e

import "testing"

func TestInteractStaysLiveInJupyterLab(t *testing.T) {
	t.Parallel()
	b := openLab(t)
	defer b.screenshot("interact")
	b.runCell(`outside := display.Show("before")`)
	b.runCell(`n := widget.NewIntSlider("n", 0, 1, 0); widget.Interact(func(n int) { if n == 0 { ` +
		`display.Show("first").Show("second"); outside.Show("after"); ` +
		`for i := range progress.Range("work", 30) { if i == 15 { ` + gate + ` } }; fmt.Println("done") } }, n)`)
	const area = "$('.widget-output')?.innerText"
	b.await("/work.*15\\/30/.test(" + area + ")")
	openGate(t, b.dir)
	b.await("/^\\s*second\\s+done\\s*$/.test(" + area + ") && $('.jp-OutputArea').innerText.includes('after')")
	b.press(".noUi-handle", endKey)
	b.await(area + ".trim() == ''")
}

func TestAChartHasTooltipsAndZoomsInJupyterLab(t *testing.T) {
	t.Parallel()
	b := openLab(t)
	defer b.screenshot("interactive")
	b.runCell(`chart.Histogram([]float64{0, 0.5, 9.5, 10}, chart.Bins(1), chart.Interactive())`)
	canvas, picture := b.element(".vega-embed canvas"), "$('.vega-embed canvas').toDataURL()"
	origin := object{"element-6066-11e4-a52e-4f735466cecf": canvas[len("/element/"):]}
	act := func(source string, action object) {
		b.call("POST", "/actions", object{"actions": []object{{"type": source, "id": source, "actions": []object{action}}}}, nil)
	}
	act("pointer", object{"type": "pointerMove", "origin": origin, "x": 0, "y": 0})
	b.await("/0 to 10\\s+count:\\s+4/.test($('#vg-tooltip-element')?.innerText)")
	before := b.eval(picture).(string)
	act("wheel", object{"type": "scroll", "origin": origin, "x": 0, "y": 0, "deltaX": 0, "deltaY": 200})
	b.await(picture + " != '" + before + "'")
}
