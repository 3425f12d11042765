<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class SeveralFilesTest extends CSVTestCase
{
    public function test_matches_columns_by_name_and_widens_their_types(): void
    {
        $this->file('0.csv', '');
        $this->file('1.csv', "a,b\n1,2\n");
        $this->file('2.csv', "b,a\n");
        $this->file('3.CSV', "b;a\n0.5;3\n");
        $source = from_csv($this->path());

        self::assertSame([['a' => 1, 'b' => 2.0], ['a' => 3, 'b' => 0.5]], self::rows($source));
        self::assertSame([2, 22], [$source->statistics()->rows->exactly(), $source->statistics()->size->exactly()]);
    }

    public function test_a_column_that_a_file_lacks_is_null_there(): void
    {
        $this->file('1.csv', "a,b\n1,2\n");
        $this->file('2.csv', "a,c\n3,x\n");

        self::assertSame(
            [['a' => 1, 'b' => 2, 'c' => null], ['a' => 3, 'b' => null, 'c' => 'x']],
            self::rows(from_csv($this->path())),
        );
    }

    public function test_refuses_a_file_whose_names_are_likely_a_mistake(): void
    {
        $this->file('1.csv', "a,b\n1,2\n");

        foreach (["a,B\n1,2\n" => '"B"', "x,y\n1,2\n" => 'every other column'] as $content => $problem) {
            $this->file('2.csv', $content);

            self::assertFails(
                SchemaMismatchException::class,
                ['2.csv', $problem, 'unionByName()'],
                self::flow()->read(from_csv($this->path('*.csv')))->count(...),
            );
            self::assertCount(2, self::rows(from_csv($this->path())->inferSchema(infer_schema()->unionByName())));
        }
    }

    public function test_files_without_a_header_must_be_equally_wide(): void
    {
        $this->file('1.csv', "1,2\n");
        $this->file('2.csv', "1,2,3\n");

        self::assertFails(
            SchemaMismatchException::class,
            ['2.csv', '3 columns'],
            fn() => self::rows(from_csv($this->path(), with_header: false)),
        );
    }

    public function test_a_union_by_name_types_new_columns_even_after_the_sample_is_full(): void
    {
        $this->file('1.csv', "a,b\n1,2\n");
        $this->file('2.csv', "c,a\ntrue,3\n");
        $source = from_csv($this->path())->inferSchema(infer_schema()->unionByName()->sampleSize(1));

        self::assertSame(
            [['a' => 1, 'b' => 2, 'c' => null], ['a' => 3, 'b' => null, 'c' => true]],
            self::rows($source),
        );
    }

    public function test_a_union_by_name_never_drops_a_column_that_it_has_not_seen(): void
    {
        $this->file('1.csv', "a\n1\n");
        $this->file('2.csv', "a,c\n2,3\n");
        $source = from_csv($this->path())->inferSchema(infer_schema()->unionByName()->filesToSniff(1));

        self::assertFails(
            InferredSchemaException::class,
            ['2.csv', '"c"', 'everySource()'],
            static fn() => iterator_to_array(self::flow()->read($source->withBatchSize(1))->get()),
        );
    }

    public function test_a_declared_schema_drops_other_columns_and_fills_nullable_ones(): void
    {
        $source = fn(...$columns) => $this->csv("a,b\n1,x\n")->withSchema(schema(...$columns));

        self::assertSame([['c' => null, 'a' => 1]], self::rows($source(int_schema('c', true), int_schema('a'))));

        foreach ([[int_schema('a'), int_schema('c')], [int_schema('c', true)]] as $columns) {
            self::assertFails(
                SchemaMismatchException::class,
                ['data.csv', '"c"'],
                static fn() => self::rows($source(...$columns)),
            );
        }
    }

    public function test_a_partition_column_may_also_stand_in_the_files(): void
    {
        $this->file('year=2023/a.csv', "id,year\n1,2023\n");
        $this->file('year=2024/a.csv', "id,year\n2,2024\n");

        self::assertEquals(
            [['id' => 1, 'year' => 2023], ['id' => 2, 'year' => 2024]],
            self::rows(from_csv($this->path())),
        );
    }

    public function test_a_reused_reader_sees_the_files_as_they_are_now(): void
    {
        $source = $this->csv("a\n1\n");
        self::assertSame([['a' => 1]], self::rows($source));

        $this->file('data.csv', "b;c\nx;2\n");
        self::assertSame([['b' => 'x', 'c' => 2]], self::rows($source));
    }
}
