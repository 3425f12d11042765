<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class DeclaredTypesTest extends ParquetTestCase
{
    /** The stored type, the declared one, a value that fits, what it becomes, and a value that does not fit. */
    public static function narrowings(): iterable
    {
        $day = new DateTimeImmutable('2024-01-02 UTC');
        $record = static fn(Type $type): Type => type_structure(['a' => type_list($type)]);

        yield 'float to integer' => [type_float(), type_integer(), 2.0, 2, 1.5];
        yield 'text to integer' => [type_string(), type_integer(), '2', 2, '1.5'];
        yield 'decimal to integer' => [type_decimal(5, 2), type_integer(), '2.00', 2, '1.50'];
        yield 'float to decimal' => [type_float(), type_decimal(5, 1), 0.1, '0.1', 0.15];
        yield 'fewer decimals' => [type_decimal(5, 2), type_decimal(5, 1), '1.50', '1.5', '1.55'];
        yield 'integer to float' => [type_integer(), type_float(), 2 ** 53, 2.0 ** 53, 2 ** 53 + 1];
        yield 'integer to boolean' => [type_integer(), type_boolean(), 1, true, 2];
        yield 'datetime to date' => [type_datetime(), type_date(), $day, $day, $day->setTime(9, 30)];
        yield 'nested' => [
            $record(type_float()),
            $record(type_integer()),
            ['a' => [2.0]],
            ['a' => [2]],
            ['a' => [1.5]],
        ];
    }

    /** @dataProvider narrowings */
    #[DataProvider('narrowings')]
    public function test_value_is_never_rounded_to_fit(
        Type $stored,
        Type $declared,
        mixed $fit,
        mixed $result,
        mixed $misfit,
    ): void {
        $schema = schema(definition_from_type('value', $declared));
        [$good, $bad] = [$this->column('good', $stored, [$fit]), $this->column('bad', $stored, [$fit, $misfit])];
        $copy = $this->path('copy.parquet');
        $expected = self::plain([['value' => $result]]);

        self::assertFails(
            Exception::class,
            [$bad, '"value"'],
            static fn() => self::rows(from_parquet($bad)->withSchema($schema)),
        );
        self::assertFails(
            Exception::class,
            [$copy, '"value", row 1', 'rounded'],
            static fn() => self::read($bad)->write(to_parquet($copy)->withSchema($schema))->run(),
        );

        self::read($good)->write(to_parquet($copy)->withSchema($schema))->run();

        self::assertSame($expected, self::plain(self::rows($copy)));
        self::assertSame($expected, self::plain(self::rows(from_parquet($good)->withSchema($schema))));
    }
}
