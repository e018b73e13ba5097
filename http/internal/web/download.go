package web

import (
	"github.com/labstack/echo/v4"

	"parlor/projections/sheet"
)

// CSVType is the content type of a spreadsheet.
const CSVType = "text/csv; charset=utf-8"

// Download names the file that a response should be saved as. The name must
// not hold a user's text.
func Download(c echo.Context, contentType, name string) {
	c.Response().Header().Set("Content-Type", contentType)
	c.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// SendCSV sends rows as a file in which no cell is a formula.
func SendCSV(c echo.Context, name string, rows [][]string) error {
	Download(c, CSVType, name)
	w := sheet.NewWriter(c.Response())
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			return err
		}
	}
	return w.Flush()
}
