<?php

declare(strict_types=1);

namespace Flow\Tests\Memory;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Storage\Memory\ArrayMemory;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_memory;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_structure;

/** Values from memory arrive as they were, or not at all. */
final class LoadingTest extends FlowTestCase
{
    public static function roundings(): iterable
    {
        yield [type_decimal(8, 2), '4.500', '4.505', '"4.505"'];
        yield [type_decimal(8, 1), 4.5, 4.25, '4.25'];
        yield [type_integer(), '3.0', '3.9', '"3.9"'];
        yield [type_integer(), 3.0, -0.5, '-0.5'];
        yield [type_integer(), '2e1', '2e-1', '"2e-1"'];
        yield [type_float(), 2 ** 53, 2 ** 53 + 1, '9007199254740993'];
        yield [type_boolean(), 1, 5, '5'];
        yield [type_date(), '2030-06-07T00:00:00+02:00', '2030-06-07 08:00', '08:00'];
        yield [
            type_date(),
            new DateTimeImmutable('2030-06-07 Asia/Tokyo'),
            new DateTimeImmutable('2030-06-07 09:00 UTC'),
            'T09',
        ];
        yield [type_list(type_integer()), '[1, 2.0]', '[1, 2.5]', '2.5'];
        yield [type_structure(['price' => type_decimal(5, 2)]), ['price' => 1], ['price' => '0.001'], '"0.001"'];
    }

    /** @dataProvider roundings */
    #[DataProvider('roundings')]
    public function test_a_declared_schema_never_rounds(Type $type, mixed $exact, mixed $inexact, string $shown): void
    {
        $source = from_array([['v' => $exact], ['v' => $inexact]], schema(definition_from_type('v', $type)));

        self::assertFails(
            ColumnMismatchException::class,
            ['Column "v", row 1', $shown, 'rounded'],
            self::flow()->read($source)->fetch(...),
        );
    }

    public function test_batches_are_not_rounded_either(): void
    {
        $rows = array_to_rows([['v' => 2.0], ['v' => 2.5]], schema(float_schema('v')), self::backend());
        $frame = self::flow()->read(from_rows($rows)->withSchema(schema(int_schema('v'))));

        self::assertFails(ColumnMismatchException::class, ['Column "v", row 1', '2.5'], $frame->fetch(...));
    }

    public function test_a_day_that_is_declared_with_a_zone_starts_there(): void
    {
        $rows = array_to_rows([['v' => '2030-06-07']], schema(date_schema('v')), self::backend());
        $source = from_rows($rows)->withSchema(schema(datetime_schema('v', zone: 'America/Lima')));

        self::assertSame(
            '2030-06-07T00:00:00-05:00',
            self::flow()->read($source)->fetch()->values(0)['v']->format('c'),
        );
    }

    public function test_rows_after_the_sample_widen_the_schema(): void
    {
        $rows = [
            ['n' => 1, 'empty' => null, 'at' => new DateTimeImmutable('2030-06-07 UTC')],
            ['n' => 1.5, 'empty' => 7, 'at' => new DateTimeImmutable('2030-06-07 UTC +3 hours'), 'late' => true],
        ];
        $read = self::flow()
            ->read(from_array($rows)->inferSchema(infer_schema()->sampleSize(1)))
            ->fetch();

        self::assertSame('n: ?float, empty: ?integer, at: ?datetime, late: ?boolean', $read->schema()->toString());
        self::assertEquals($rows[1], $read->toArray()[1]);
    }

    public function test_a_memory_widens_too(): void
    {
        $memory = new ArrayMemory([...array_fill(0, 20_480, ['n' => null]), ['n' => 0.5]]);

        self::assertSame(0.5, self::flow()->read(from_memory($memory))->fetch()->values(20_480)['n']);
    }

    public function test_numbers_that_became_text_are_not_sorted_as_text(): void
    {
        foreach ([[80, 'none', 700], [PHP_INT_MAX, 95.5]] as $values) {
            $frame = self::flow()->read(from_array(array_map(static fn($value) => ['v' => $value], $values)));

            self::assertFails(InvalidArgumentException::class, 'cast', static fn() => $frame->sortBy('v')->fetch());
        }
    }
}
