package analyst

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"

	"parlor/projections/sheet"
)

// Format is a way to write rows to a file.
type Format string

// The formats, by their files' endings.
const (
	CSV    Format = "csv"
	NDJSON Format = "ndjson"
)

// Export writes all of a selection, holding one window of rows at a time and no
// transaction while it waits for w. If it fails after writing, the caller must
// make sure that the file does not look complete.
func (d *Desk) Export(ctx context.Context, s Selection, format Format, w io.Writer) error {
	if err := d.exports.Enter(ctx); err != nil {
		return err
	}
	defer d.exports.Leave()
	out := newEncoder(format, w, s.table.ColumnNames())
	scan := scanner{Selection: s}
	left := cmp.Or(s.limit, math.MaxInt)
	for !scan.ended && left > 0 {
		rows, err := scan.next(ctx, d, min(left, windowRows))
		if err != nil {
			return err
		}
		if err := out.write(rows); err != nil {
			return err
		}
		left -= len(rows)
	}
	return out.flush()
}

// WriteCSV writes a result as Export would.
func (r Result) WriteCSV(w io.Writer) error {
	out := newEncoder(CSV, w, r.Columns)
	if err := out.write(r.Rows); err != nil {
		return err
	}
	return out.flush()
}

type encoder struct {
	row   func([]Value) error
	flush func() error
}

func (e encoder) write(rows [][]Value) error {
	for _, row := range rows {
		if err := e.row(row); err != nil {
			return err
		}
	}
	return nil
}

// newEncoder returns no error: a failure to write the header comes back from a later call.
func newEncoder(format Format, w io.Writer, columns []string) encoder {
	if format == CSV {
		out := sheet.NewWriter(w)
		cells := make([]string, len(columns))
		_ = out.Write(columns)
		return encoder{
			flush: out.Flush,
			row: func(row []Value) error {
				for i, value := range row {
					cells[i] = value.String()
				}
				return out.Write(cells)
			},
		}
	}
	out := bufio.NewWriter(w)
	return encoder{flush: out.Flush, row: func(row []Value) error {
		line := out.AvailableBuffer()
		separator := byte('{')
		for i, value := range row {
			encoded, _ := value.MarshalJSON()
			// The catalogue's names need no escaping.
			line = append(line, separator, '"')
			line = append(line, columns[i]...)
			line = append(line, '"', ':')
			line = append(line, encoded...)
			separator = ','
		}
		_, err := out.Write(append(line, '}', '\n'))
		return err
	}}
}
