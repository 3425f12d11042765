<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

/** Statistics may only skip rows that the filter would drop. The same filter over rows in memory is the judge. */
final class PruningTest extends ParquetTestCase
{
    public static function columns(): iterable
    {
        // Longer than the 64 bytes to which statistics are cut.
        $long = str_repeat('x', 63);
        $at = static fn(string ...$times): array => array_map(
            static fn($time) => new DateTimeImmutable("{$time} UTC"),
            $times,
        );

        yield 'integer' => [
            type_integer(),
            [PHP_INT_MIN, -1, 0, 2 ** 53, 2 ** 53 + 1, PHP_INT_MAX],
            [0.5, -0.0, 1.0e19, NAN],
        ];
        yield 'float' => [
            type_float(),
            [-INF, -1.5, -0.0, 0.0, 1.5, INF, NAN, unpack('E', "\xff\xf8\0\0\0\0\0\0")[1]],
            [0, 2],
        ];
        yield 'boolean' => [type_boolean(), [false, true], []];
        yield 'string' => [
            type_string(),
            ['', 'a', 'ab', "{$long}aa", "{$long}ab", "{$long}ż", 'ż', str_repeat("\u{10ffff}", 20)],
            [$long, "{$long}a", "{$long}b", "\xc5", "\xff"],
        ];
        yield 'binary' => [
            type_binary(),
            ['', "\0", "\x7f", "\x80", "{$long}\xff\xff", str_repeat("\xff", 70)],
            ["\xff", "{$long}\xff"],
        ];
        yield 'narrow decimal' => [
            type_decimal(4, 2),
            ['-99.99', '-0.01', '0.00', '1.28', '99.99'],
            [0, 1.275, 1.285, -0.005, 1000],
        ];
        yield 'wide decimal' => [
            type_decimal(38, 2),
            ['-' . str_repeat('9', 36), '-1.29', '0.00', '1.28', str_repeat('9', 36)],
            [1, 1.281, PHP_INT_MAX],
        ];
        yield 'date' => [
            type_date(),
            $at('0001-01-01', '1969-12-31', '2024-02-29'),
            [...$at('2024-02-29 12:00'), '1970-01-01'],
        ];
        yield 'datetime' => [
            type_datetime(),
            $at('1969-12-31 23:59:59.999999', '1970-01-01', '2024-02-29 12:00'),
            ['2024-02-29'],
        ];
        yield 'time' => [type_time(), [new DateInterval('PT0S'), new DateInterval('PT23H')], []];
        yield 'uuid' => [
            type_uuid(),
            array_map(static fn($digit) => type_uuid()->cast("{$digit}0000000-0000-4000-8000-000000000000"), [
                0,
                7,
                8,
                'f',
            ]),
            [],
        ];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_pruning_changes_no_result(Type $type, array $values, array $otherLiterals): void
    {
        // Pages of two rows: every value meets itself, every other value and null.
        $rows = [];

        foreach ([null, ...$values] as $position => $first) {
            foreach (array_slice([null, ...$values], $position) as $second) {
                $rows[] = ['id' => count($rows), 'value' => $first];
                $rows[] = ['id' => count($rows), 'value' => $second];
            }
        }

        $schema = schema(int_schema('id'), definition_from_type('value', $type, true));
        $inMemory = from_rows(self::read(from_array($rows, $schema))->fetch());
        $sources = [
            'pages' => from_parquet($this->parquet('pages', $rows, $schema, ['PAGE_MAXIMUM_ROWS_COUNT' => 2])),
            'row groups' => from_parquet($this->parquet('groups', $rows, $schema, ['ROW_GROUP_SIZE_BYTES' => 50])),
        ];
        $literals = [
            ...array_map(static fn($value) => is_string($value) ? lit($value)->cast($type) : $value, $values),
            ...$otherLiterals,
            null,
        ];

        foreach (self::conditions($type, $literals) as $condition) {
            foreach ([$condition, not($condition)] as $either) {
                $expected = self::outcome($inMemory, $either);

                foreach ($sources as $label => $source) {
                    self::assertSame($expected, self::outcome($source, $either), "{$label}: {$either->toString()}");
                }
            }
        }
    }

    private static function conditions(Type $type, array $literals): iterable
    {
        $column = ref('value');

        yield $column->isNull();
        yield $column->isNotNull();
        yield $column->isIn([]);

        foreach ($literals as $position => $literal) {
            $next = $literals[($position + 1) % count($literals)];

            foreach ([
                'equals',
                'notEquals',
                'same',
                'lessThan',
                'lessThanEqual',
                'greaterThan',
                'greaterThanEqual',
            ] as $method) {
                yield $column->{$method}($literal);
            }

            yield $column->between($literal, $next);
            yield $column->equals($literal)->or($column->isNull());

            if (!$literal instanceof ScalarFunction && !$next instanceof ScalarFunction) {
                yield $column->isIn([$literal, $next]);
            }

            if ($literal !== null && in_array($type->toString(), ['string', 'binary'], true)) {
                yield $column->startsWith($literal);
            }
        }
    }

    private static function outcome(Extractor $source, ScalarFunction $condition): string
    {
        try {
            return implode(' ', self::read($source)->filter($condition)->fetch()->reduceToArray('id'));
        } catch (InvalidArgumentException $refusal) {
            return $refusal->getMessage();
        }
    }
}
