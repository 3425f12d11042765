<?php

declare(strict_types=1);

namespace Flow\Tests\Released;

use DateTimeImmutable;
use Flow\ETL\Values\Schema;

use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/** The rows in the files of every release. They cannot change, as the files cannot. */
final class Shipments
{
    public static function schema(): Schema
    {
        return schema(
            int_schema('id'),
            str_schema('note', nullable: true),
            decimal_schema('price', 8, 2, nullable: true),
            float_schema('weight', nullable: true),
            bool_schema('paid', nullable: true),
            date_schema('due', nullable: true),
            datetime_schema('sent', nullable: true),
            str_schema('city', nullable: true),
        );
    }

    public static function rows(): array
    {
        $at = static fn(string $text) => new DateTimeImmutable("{$text} UTC");

        return array_map(static fn(array $cells): array => array_combine(self::schema()->names(), $cells), [
            [
                1,
                "fragile, \"glass\"\ntop up",
                '10.50',
                0.1 + 0.2,
                true,
                $at('2024-02-29'),
                $at('2024-02-27 08:15:00'),
                'Łódź',
            ],
            [2, '=2+3', '-0.05', 1.0e25, false, $at('1969-12-31'), $at('1969-12-30 23:59:59'), '東京'],
            [3, null, null, null, null, null, null, null],
            [4, 'NA', '999999.99', 2.0, true, $at('2025-01-01'), $at('2024-12-31 00:00:01'), 'New York/NY'],
            [5, ' padded ', '0.00', -1.5e-7, false, $at('2025-01-02'), $at('2025-01-01 12:00:00'), 'Łódź'],
            [6, "'tis 007", '7.00', 3.25, true, $at('2025-01-03'), $at('2025-01-02 12:00:00'), ''],
        ]);
    }
}
