<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;

/**
 * Carries the physical value of a partition column through the name of a directory of Spark's, which would lose the
 * empty text and depends on the locale of its workers. The commit gives the directory its lasting name.
 *
 * @internal
 */
final readonly class PartitionKey
{
    /** True, but the optimizer cannot know that, and so keeps what it guards. */
    public const OPAQUE = 'spark_partition_id() >= 0';

    /** Twice as many digits still fit in a file name. */
    private const MOST_HEX_BYTES = 120;

    private ColumnKind $kind;

    /** @throws Unsendable */
    public function __construct(
        Definition $column,
        public string $name,
    ) {
        $this->kind = ColumnKind::of($column->type());
        $kinds = [
            ColumnKind::String,
            ColumnKind::Integer,
            ColumnKind::Boolean,
            ColumnKind::Date,
            ColumnKind::DateTime,
            ColumnKind::Decimal,
        ];

        if (!in_array($this->kind, $kinds, true)) {
            throw new Unsendable("Spark does not partition by {$column->type()->toString()}");
        }
    }

    public function sql(string $value): string
    {
        $key = match ($this->kind) {
            ColumnKind::String => sprintf(
                "IF(octet_length(%s) BETWEEN 1 AND %d, hex(%1\$s), concat('u', translate(url_encode(validate_utf8(%1\$s)), '%%', '~')))",
                $value,
                self::MOST_HEX_BYTES,
            ),
            ColumnKind::Date => "unix_date({$value})",
            ColumnKind::DateTime => "unix_micros({$value})",
            ColumnKind::Decimal => "CAST({$value} AS STRING)",
            default => $value,
        };

        // Spark drops a constant from a sort, and then sorts again by the keys alone.
        return 'CASE WHEN ' . self::OPAQUE . " THEN {$key} END";
    }

    public function value(string $directory): int|bool|string|null
    {
        $text = rawurldecode(substr($directory, strlen($this->name) + 1));

        return (
            $text === '__HIVE_DEFAULT_PARTITION__'
                ? null
                : match ($this->kind) {
                    ColumnKind::String => $text[0] === 'u'
                        ? urldecode(strtr(substr($text, 1), '~', '%'))
                        : (string) hex2bin($text),
                    ColumnKind::Boolean => $text === 'true',
                    ColumnKind::Decimal => $text,
                    default => (int) $text,
                }
        );
    }
}
