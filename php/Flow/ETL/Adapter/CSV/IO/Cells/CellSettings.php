<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Values\Schema\ColumnKind;

/** @internal The settings that say what the text of a cell means. */
trait CellSettings
{
    /**
     * Reads dates in a format of DateTimeImmutable::createFromFormat(), such as `d/m/Y`.
     *
     * @param string ...$columns these must hold dates; with none, the format applies wherever it fits
     */
    public function withDateFormat(string $dateFormat, string ...$columns): self
    {
        return $this->set(formats: $this->options()->formats->withDateFormat(ColumnKind::Date, $dateFormat, $columns));
    }

    /**
     * Reads datetimes in a format such as `d/m/Y H:i`. Without a zone in the format they are in the declared zone, or UTC.
     *
     * @param string ...$columns these must hold datetimes; with none, the format applies wherever it fits
     */
    public function withDateTimeFormat(string $dateTimeFormat, string ...$columns): self
    {
        return $this->set(formats: $this->options()->formats->withDateFormat(
            ColumnKind::DateTime,
            $dateTimeFormat,
            $columns,
        ));
    }

    /**
     * Says whether a point or a comma marks decimals. The other one, a space or an apostrophe may group thousands.
     *
     * @param string ...$columns these must hold numbers; with none, it applies to all numbers
     */
    public function withDecimalSeparator(string $decimalSeparator, string ...$columns): self
    {
        return $this->set(formats: $this->options()->formats->withDecimalSeparator($decimalSeparator, $columns));
    }

    /**
     * Reads these cells as null in every column, quoted or not. Letter case counts, and so do spaces in a string column.
     *
     * @param string|list<string> ...$nullValues
     */
    public function withNullValues(string|array ...$nullValues): self
    {
        $values = [];

        foreach ($nullValues as $given) {
            array_push($values, ...array_map(strval(...), array_values((array) $given)));
        }

        return $this->set(nullValues: $values);
    }

    abstract protected function options(): ReadOptions;

    abstract private function set(mixed ...$changes): self;
}
