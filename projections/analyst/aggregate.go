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
			NArgs:         arguments,
			Deterministic: true,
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

// numbers reads one row's arguments. It reports false if one of them is NULL.
func (a aggregate) numbers(args []driver.Value) (row [2]float64, ok bool, err error) {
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
	row, ok, err := a.numbers(args)
	if !ok {
		return err
	}
	return a.add(row[0], row[1])
}

func (a aggregate) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, ok, err := a.numbers(args)
	if ok {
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
	if percent < 0 || percent > 100 || (len(p.values) > 0 && percent != p.percent) {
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
type moments struct {
	rows [][2]float64
	n    float64
	x    float64
	y    float64
	xx   float64
	yy   float64
	xy   float64
}

func (m *moments) add(x, y float64) error {
	m.rows = append(m.rows, [2]float64{x, y})
	m.count(x, y)
	return nil
}

// remove drops the oldest row, and sums anew: subtracting would leave its rounding errors behind.
func (m *moments) remove(_, _ float64) {
	*m = moments{rows: m.rows[1:]}
	for _, row := range m.rows {
		m.count(row[0], row[1])
	}
}

func (m *moments) count(x, y float64) {
	x -= m.rows[0][0]
	y -= m.rows[0][1]
	m.n++
	m.x += x
	m.y += y
	m.xx += x * x
	m.yy += y * y
	m.xy += x * y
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
