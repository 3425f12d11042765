<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\Types\DSL\type_integer;

/** The files are those of `tests/Interop/excel.py --samples`. */
final class CodesTest extends ExcelTestCase
{
    public static function workbooks(): iterable
    {
        foreach (['openpyxl.xlsx', 'libreoffice.xlsx', 'libreoffice.xls', 'libreoffice.ods'] as $name) {
            yield $name => [__DIR__ . "/codes/{$name}"];
        }
    }

    /** @dataProvider workbooks */
    #[DataProvider('workbooks')]
    public function test_number_that_its_format_pads_with_zeros_is_the_text_that_is_shown(string $path): void
    {
        $rows = array_map(array_values(...), self::rows(from_excel($path)));

        self::assertSame(
            [
                ['01234', '90210', '00-950', 'INV-0042',   '02134',      '06 12 34', 7,    5.0],
                ['00000', '10001', '31-000', 'INV-123456', '02134-1234', '01 23 45', 1200, 1.5],
            ],
            $rows,
        );
    }

    /** @dataProvider workbooks */
    #[DataProvider('workbooks')]
    public function test_declared_type_takes_the_number(string $path): void
    {
        $rows = self::rows(from_excel($path)->withTypes(['invoice' => type_integer()]));

        self::assertSame([42, 123_456], array_column($rows, 'invoice'));
    }
}
