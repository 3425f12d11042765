<?php

declare(strict_types=1);

namespace Flow\Tests\Memory;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\Tests\Support\FlowTestCase;
use Generator;
use PHPUnit\Framework\Attributes\DataProvider;
use stdClass;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_float;

final class FromArrayTest extends FlowTestCase
{
    public static function columns(): iterable
    {
        yield 'numbers' => [[1, 2.5, null], '?float', [1.0, 2.5, null]];
        yield 'numeric text' => [['10.5'], '?string', ['10.5']];
        yield 'only null' => [[null], '?string', [null]];
        yield 'mixed' => [[1, 'a', true], '?string', ['1', 'a', 'true']];
        yield 'an integer too long for a float' => [[PHP_INT_MAX, 0.5], '?string', [(string) PHP_INT_MAX, '0.5']];
        yield 'a float among text' => [[0.1 + 0.2, 'a'], '?string', ['0.30000000000000004', 'a']];
        yield 'only empty arrays' => [[[]], '?json', [[]]];
        yield 'lists' => [[[], [1]], '?list<integer>', [[], [1]]];
        yield 'a mixed list' => [[[1, 'a']], '?json', [[1, 'a']]];
        yield 'unlike containers' => [[[1], ['a' => 1]], '?json', [[1], ['a' => 1]]];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_values_give_the_type(array $values, string $type, array $expected): void
    {
        $frame = self::flow()->read(from_array(array_map(static fn($value) => ['a' => $value], $values)));

        self::assertSame("a: {$type}", $frame->schema()->toString());
        self::assertSame($expected, array_column($frame->fetch()->toArray(), 'a'));
    }

    public function test_missing_keys_are_null_and_lists_get_names(): void
    {
        self::assertSame(
            [['a' => 1, 'b' => null], ['a' => null, 'b' => 2]],
            self::read(from_array([['a' => 1], ['b' => 2]])),
        );
        self::assertSame([['e00' => 1, 'e01' => 'x']], self::read(from_array([[1, 'x']])));
    }

    public function test_values_are_found_by_name_wherever_a_row_has_them(): void
    {
        [$shared, $holed] = [5, ['gone' => 0, 'b' => 8, 'a' => 7]];
        unset($holed['gone']);
        $rows = [['a' => 1, 'b' => 2], ['b' => 4, 'a' => 3], ['a' => &$shared, 'b' => 6], $holed];

        self::assertSame(
            [['a' => 1, 'b' => 2], ['a' => 3, 'b' => 4], ['a' => 5, 'b' => 6], ['a' => 7, 'b' => 8]],
            self::read(from_array($rows, schema(int_schema('a'), int_schema('b')))),
        );
    }

    public function test_rows_that_are_handed_out_are_ordinary_arrays(): void
    {
        [$first, $second] = self::read(from_array([['a' => 1, 7 => 'x'], ['a' => 2, 7 => 'y']]));
        unset($first['a']);
        $first[] = 'next';
        $first += array_fill_keys(range('b', 'z'), 0);

        self::assertSame([7 => 'x', 8 => 'next', 'b' => 0], array_slice($first, 0, 3, true));
        self::assertSame(['a' => 2, 7 => 'y'], $second);
    }

    public function test_a_declared_schema_casts_and_drops(): void
    {
        $schema = schema(int_schema('id'), decimal_schema('price', 5, 2));

        self::assertSame(
            [['id' => 1, 'price' => '2.50'], ['id' => 2, 'price' => '3.00']],
            self::read(from_array([['price' => 2.5, 'id' => '1', 'other' => 0], [2, 3]], $schema)),
        );
    }

    public function test_rows_before_the_earliest_bad_value_are_delivered(): void
    {
        $data = [['a' => 1, 'b' => 1], ['a' => 2, 'b' => 'x'], ['a' => 'y', 'b' => 3]];
        $batches = from_array($data, schema(int_schema('a'), int_schema('b')))->extract(
            self::backend(),
            new Criteria(),
        );

        self::assertSame([$data[0]], $batches->current()->toArray());
        self::assertFails(ColumnMismatchException::class, ['Column "b", row 1', '"x" to integer'], $batches->next(...));
    }

    public function test_a_misfit_after_rows_have_left_is_never_rounded_or_dropped(): void
    {
        $read = static fn(array $row) => static fn() => iterator_to_array(
            from_array([
                ['a' => 1, 'empty' => null],
                $row,
            ])
                ->inferSchema(infer_schema()->sampleSize(1))
                ->extract(self::backend(), new Criteria()),
        );

        self::assertFails(InferredSchemaException::class, ['"a", row 1', '1.5', 'everyRow()'], $read(['a' => 1.5]));
        self::assertFails(InferredSchemaException::class, '"b", row 1', $read(['b' => 1]));
        self::assertFails(InferredSchemaException::class, '"empty", row 1', $read(['empty' => 1]));
    }

    public function test_inference_can_be_limited_to_some_types(): void
    {
        $schema = static fn($inference) => from_array([['a' => 1, 'b' => true]])
            ->inferSchema($inference)
            ->schema()
            ->toString();

        self::assertSame('a: ?string, b: ?string', $schema(infer_schema()->allStrings()));
        self::assertSame('a: ?float, b: ?string', $schema(infer_schema()->types(type_float())));
    }

    public function test_a_generator_is_repeatable_and_leaves_no_files(): void
    {
        $extractor = from_array(self::generate(2500), spillRoot: $this->path('spill/here'));

        self::assertCount(2500, self::read($extractor));
        self::assertSame(['n' => 2499], self::read($extractor)[2499]);
        self::assertSame(2500, $extractor->statistics()->rows->exactly());
        self::assertSame(['.', '..'], scandir($this->path('spill/here')));
    }

    public function test_a_generator_with_a_schema_streams_once(): void
    {
        $generator = self::generate(PHP_INT_MAX);
        $frame = self::flow()
            ->read(from_array($generator, schema(int_schema('n'))))
            ->limit(2);

        self::assertSame([0, 1], $frame->fetch()->reduceToArray('n'));
        self::assertFails(InvalidLogicException::class, 'read already', $frame->fetch(...));
    }

    public function test_unusable_input_is_named(): void
    {
        self::assertFails(InferredSchemaException::class, 'is empty', static fn() => from_array([])->schema());
        self::assertFails(
            InvalidArgumentException::class,
            'row 1 is 5',
            static fn() => from_array([['a' => 1], 5])->schema(),
        );
        self::assertFails(
            InferredSchemaException::class,
            ['"a"', 'stdClass'],
            static fn() => from_array([['a' => new stdClass()]])->schema(),
        );
    }

    public function test_from_rows_merges_schemas(): void
    {
        $extractor = from_rows(
            array_to_rows([['a' => 1]], schema(int_schema('a')), self::backend()),
            array_to_rows([['a' => 0.5, 'b' => 'x']], schema(float_schema('a'), str_schema('b')), self::backend()),
        );

        self::assertSame([['a' => 1.0, 'b' => null], ['a' => 0.5, 'b' => 'x']], self::read($extractor));
        self::assertSame(2, $extractor->statistics()->rows->exactly());
    }

    private static function read(Extractor $extractor): array
    {
        $rows = [];
        self::flow()->read($extractor)->write(to_array($rows))->run();

        return $rows;
    }

    private static function generate(int $count): Generator
    {
        for ($n = 0; $n < $count; $n++) {
            yield ['n' => $n];
        }
    }
}
