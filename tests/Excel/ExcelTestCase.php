<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelExtractor;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Types;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\Types\DSL\type_string;

abstract class ExcelTestCase extends FlowTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    /** A workbook with the one sheet "Data". */
    protected function sheet(array $rows, string $name = 'a.xlsx'): ExcelExtractor
    {
        return from_excel($this->file($name, Zip::of(HandMade::xlsx(['Data' => $rows]))));
    }

    /** With dates, times and the like as their text. */
    protected static function rows(Extractor|DataFrame $source): array
    {
        return array_map(static fn(array $row): array => array_map(static fn(mixed $value): mixed => is_object($value)
            ? str_replace('T00:00:00+00:00', '', type_string()->cast($value))
            : $value, $row), ($source instanceof DataFrame ? $source : self::flow()->read($source))->toArray());
    }

    /** @return array<string, string> */
    protected static function types(Extractor $source): array
    {
        $schema = self::flow()->read($source)->fetch()->schema();

        return array_combine($schema->names(), array_map(static fn($column): string => Types::bare(
            $column->type(),
        )->toString(), $schema->all()));
    }
}
