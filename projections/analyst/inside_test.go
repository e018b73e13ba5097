package analyst

import "context"

// QueryAtLeisure has no time limit, which on a slow machine would come before the others.
func (d *Desk) QueryAtLeisure(ctx context.Context, statement string) error {
	_, err := d.query(ctx, statement)
	return err
}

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
