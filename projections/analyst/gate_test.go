package analyst

// Running is how many queries hold a turn.
func (d *Desk) Running() int { return len(d.queries.inside) }

// Occupy takes every turn.
func (d *Desk) Occupy() (release func()) {
	for range MaxQueries {
		d.queries.inside <- struct{}{}
	}
	return func() {
		for range MaxQueries {
			d.queries.leave()
		}
	}
}
