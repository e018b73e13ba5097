package analyst

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"slices"

	"modernc.org/sqlite"
)

// statistic is computed over rows of up to two numbers. A window removes rows too.
type statistic interface {
	add(x, y float64) error
	remove(x, y float64)
	// value is NaN where there is none.
	value() float64
}

// registerAggregates adds the statistics that SQLite lacks. They run in the
// query's process, so its limits on memory and time hold for them too.
func registerAggregates(d *sqlite.Driver) {
	register := func(name string, arguments int32, start func() statistic) {
		d.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: arguments, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return aggregate{name, start()}, nil },
		})
	}
	register("median", 1, func() statistic { return &median{percentile{percent: 50}} })
	register("percentile", 2, func() statistic { return &percentile{} })
	register("stddev", 1, func() statistic { return &deviation{} })
	register("corr", 2, func() statistic { return &correlation{} })
}

// aggregate gives a statistic the rows that have no NULL.
type aggregate struct {
	name string
	statistic
}

func (a aggregate) numbers(args []driver.Value) (row [2]float64, whole bool, err error) {
	for i, arg := range args {
		switch v := arg.(type) {
		case nil:
			return row, false, nil
		case int64:
			row[i] = float64(v)
		case float64:
			row[i] = v
		default:
			return row, false, fmt.Errorf("%s() takes numbers, not texts", a.name)
		}
	}
	return row, true, nil
}

func (a aggregate) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, whole, err := a.numbers(args)
	if !whole {
		return err
	}
	return a.add(row[0], row[1])
}

func (a aggregate) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, whole, err := a.numbers(args)
	if whole {
		a.remove(row[0], row[1])
	}
	return err
}

// WindowValue relies on SQLite reading NaN as NULL.
func (a aggregate) WindowValue(*sqlite.FunctionContext) (driver.Value, error) { return a.value(), nil }

func (aggregate) Final(*sqlite.FunctionContext) {}

type percentile struct {
	percent float64
	values  []float64
	sorted  bool
}

var errPercent = errors.New("percentile() takes a percentage from 0 to 100, the same for every row")

func (p *percentile) add(x, percent float64) error {
	if percent < 0 || percent > 100 || len(p.values) > 0 && percent != p.percent {
		return errPercent
	}
	p.percent = percent
	at := len(p.values)
	if p.sorted { // A window asks for a value after each row, and should not sort for each.
		at, _ = slices.BinarySearch(p.values, x)
	}
	p.values = slices.Insert(p.values, at, x)
	return nil
}

func (p *percentile) sort() {
	if !p.sorted {
		slices.Sort(p.values)
		p.sorted = true
	}
}

func (p *percentile) remove(x, _ float64) {
	p.sort()
	if at, found := slices.BinarySearch(p.values, x); found {
		p.values = slices.Delete(p.values, at, at+1)
	}
}

func (p *percentile) value() float64 {
	if len(p.values) == 0 {
		return math.NaN()
	}
	p.sort()
	whole, fraction := math.Modf(p.percent * float64(len(p.values)-1) / 100)
	below := p.values[int(whole)]
	if fraction == 0 {
		return below
	}
	return below + fraction*(p.values[int(whole)+1]-below)
}

type median struct{ percentile }

func (m *median) add(x, _ float64) error { return m.percentile.add(x, m.percent) }

// moments are sums of distances from the first row. Sums of the values themselves
// would lose a small spread among large numbers, such as times.
type moments struct{ n, x0, y0, x, y, xx, yy, xy float64 }

func (m *moments) add(x, y float64) error {
	if m.n == 0 {
		*m = moments{x0: x, y0: y}
	}
	m.count(x, y, 1)
	return nil
}

func (m *moments) remove(x, y float64) { m.count(x, y, -1) }

func (m *moments) count(x, y, times float64) {
	x, y = x-m.x0, y-m.y0
	m.n += times
	m.x += times * x
	m.y += times * y
	m.xx += times * x * x
	m.yy += times * y * y
	m.xy += times * x * y
}

// spread is n times the sum of squared distances from the mean.
func (m *moments) spread(sum, squares float64) float64 { return max(0, m.n*squares-sum*sum) }

type deviation struct{ moments }

func (d *deviation) value() float64 {
	if d.n < 2 {
		return math.NaN()
	}
	return math.Sqrt(d.spread(d.x, d.xx) / (d.n * (d.n - 1)))
}

type correlation struct{ moments }

func (c *correlation) value() float64 {
	scale := math.Sqrt(c.spread(c.x, c.xx) * c.spread(c.y, c.yy))
	if c.n < 2 || scale == 0 {
		return math.NaN()
	}
	return max(-1, min(1, (c.n*c.xy-c.x*c.y)/scale))
}
