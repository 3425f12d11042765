<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateTimeInterface;
use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\infer_schema;

abstract class CSVTestCase extends FlowTestCase
{
    protected function csv(string $content): CSVExtractor
    {
        return from_csv($this->file('data.csv', $content));
    }

    /** A file with these cells in a column `v`, beside a column of row numbers. */
    protected function column(array $cells, string $separator = ','): CSVExtractor
    {
        $content = "n{$separator}v\n";

        foreach (array_values($cells) as $number => $cell) {
            $content .= $number . $separator . (str_contains($cell, $separator) ? "\"{$cell}\"" : $cell) . "\n";
        }

        return $this->csv($content);
    }

    protected static function valuesOf(Extractor $source): array
    {
        return array_column(self::rows($source), 'v');
    }

    protected function text(string $content): CSVExtractor
    {
        return $this->csv($content)->inferSchema(infer_schema()->allStrings());
    }

    /** All rows, with dates as text. */
    protected static function rows(Extractor $source): array
    {
        return self::withDatesAsText(self::flow()->read($source)->fetch()->toArray());
    }

    /** Takes the rows one by one, so that the run cannot start over. */
    protected static function streamed(CSVExtractor $source): array
    {
        $rows = [];

        foreach (self::flow()->read($source->withBatchSize(1))->get() as $batch) {
            array_push($rows, ...$batch->toArray());
        }

        return self::withDatesAsText($rows);
    }

    protected static function withDatesAsText(array $rows): array
    {
        array_walk_recursive($rows, static function (mixed &$value): void {
            $value = $value instanceof DateTimeInterface ? $value->format('Y-m-d H:i:s.u') : $value;
        });

        return $rows;
    }

    protected static function types(Extractor $source): array
    {
        $types = [];

        foreach (self::flow()->read($source)->schema()->all() as $definition) {
            $types[$definition->name()] = $definition->type()->toString();
        }

        return $types;
    }
}
