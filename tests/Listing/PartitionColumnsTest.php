<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\ETL\IO\Extractor\PartitionColumns;
use Flow\ETL\Values\Rows;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\Path\Filter\OnlyFiles;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\null_schema;
use function Flow\ETL\DSL\partition_types;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Filesystem\DSL\path;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;

final class PartitionColumnsTest extends FlowTestCase
{
    public function test_names_are_the_union_over_the_accepted_paths(): void
    {
        $this->file('a=1/b=1/c=1/kept.csv', '');
        $this->file('a=2/b=__HIVE_DEFAULT_PARTITION__/other.csv', '');
        $pattern = path($this->path('**/*.csv'));
        $onlyKept = new class implements Filter {
            public function accept(FileStatus $status): bool
            {
                return $status->path->basename() === 'kept.csv';
            }
        };

        self::assertSame(['a' => false, 'b' => true, 'c' => true], self::columns()->names($pattern, new OnlyFiles()));
        self::assertSame(['a' => false, 'b' => true, 'c' => true], self::columns()->names($pattern, new KeepAll()));
        self::assertSame(['a' => false, 'b' => false, 'c' => false], self::columns()->names($pattern, $onlyKept));
    }

    public function test_declare_keeps_the_type_but_not_the_position(): void
    {
        $declared = self::columns()
            ->declare(
                schema(int_schema('year'), str_schema('name')),
                ['region' => true, 'year' => false, 'day' => false],
                partition_types(year: type_float(), day: type_date()),
            );
        $expected = schema(str_schema('name'), str_schema('region', true), int_schema('year'), date_schema('day'));

        self::assertSame($expected->normalize(), $declared->normalize());
    }

    public function test_apply_gives_batches_of_different_paths_one_schema(): void
    {
        $with = array_to_rows(
            [['year' => '2024', 'id' => 1]],
            schema(str_schema('year'), int_schema('id')),
            self::backend(),
        );
        $without = array_to_rows(
            [['id' => 2, 'year' => null]],
            schema(int_schema('id'), null_schema('year')),
            self::backend(),
        );
        [$with, $without] = array_map(static fn(Rows $rows): Rows => self::columns()
            ->apply($rows, ['year' => true], partition_types(year: type_integer())), [$with, $without]);

        self::assertTrue($with->schema()->isSame($without->schema()));
        self::assertSame(
            [['id' => 1, 'year' => 2024], ['id' => 2, 'year' => null]],
            Rows::concat($with->schema(), self::backend(), $with, $without)->toArray(),
        );
    }

    public function test_fill_ends_a_row_with_the_values_of_its_path(): void
    {
        self::assertSame(
            ['id' => 1, 'year' => '2024', 7 => null],
            self::columns()->fill(['year' => 1999, 'id' => 1], ['year' => false, 7 => true], ['year' => '2024']),
        );
    }

    private static function columns(): PartitionColumns
    {
        return new PartitionColumns(new NativeLocalFilesystem());
    }
}
