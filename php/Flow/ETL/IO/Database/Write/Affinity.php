<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

/**
 * What a column of MySQL or SQLite makes of a value. Both convert where PostgreSQL would refuse.
 *
 * @internal
 */
enum Affinity
{
    case Text;
    case Integer;
    case Number;
    case Date;

    /** MySQL's TIMESTAMP, which is given in the session's zone. */
    case Instant;

    /** MySQL's DATETIME and TIME. */
    case Clock;

    case None;

    public static function inMySql(string $declared): self
    {
        return match (strtolower(substr($declared, 0, strcspn($declared, ' (')))) {
            'tinyint', 'smallint', 'mediumint', 'int', 'bigint' => self::Integer,
            'decimal', 'float', 'double', 'year' => self::Number,
            'date' => self::Date,
            'timestamp' => self::Instant,
            'datetime', 'time' => self::Clock,
            'bit' => self::None,
            default => self::Text,
        };
    }

    /** By SQLite's own rules, which look for parts of the type's name. */
    public static function inSqlite(string $declared): self
    {
        return match (1) {
            preg_match('/INT/i', $declared) => self::Integer,
            preg_match('/CHAR|CLOB|TEXT/i', $declared) => self::Text,
            preg_match('/BLOB|^(ANY)?$/iD', $declared) => self::None,
            preg_match('/^DATE$/iD', $declared) => self::Date,
            default => self::Number,
        };
    }
}
