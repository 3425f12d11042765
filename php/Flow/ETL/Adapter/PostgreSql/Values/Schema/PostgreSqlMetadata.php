<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\Values\Schema;

use Flow\ETL\Values\Schema\Metadata;
use Flow\PostgreSql\Schema\IdentityGeneration;

/** What `to_pgsql_schema_table()` makes of a column. Combine several with `merge()`. */
final class PostgreSqlMetadata
{
    /** @internal */
    public const PREFIX = 'pgsql_';

    /** @param string $name SQL, such as `citext` */
    public static function type(string $name): Metadata
    {
        return Metadata::with(self::PREFIX . 'type', $name);
    }

    public static function length(int $length): Metadata
    {
        return Metadata::with(self::PREFIX . 'length', $length);
    }

    public static function precision(int $precision): Metadata
    {
        return Metadata::with(self::PREFIX . 'precision', $precision);
    }

    public static function scale(int $scale): Metadata
    {
        return Metadata::with(self::PREFIX . 'scale', $scale);
    }

    /** A value, never SQL. */
    public static function default(bool|float|int|string $value): Metadata
    {
        return Metadata::with(self::PREFIX . 'default', $value);
    }

    public static function identity(IdentityGeneration $generation = IdentityGeneration::ALWAYS): Metadata
    {
        return Metadata::with(self::PREFIX . 'identity', $generation->value);
    }

    /** @param string $expression SQL */
    public static function generated(string $expression): Metadata
    {
        return Metadata::with(self::PREFIX . 'generated', $expression);
    }

    public static function primaryKey(string $name = ''): Metadata
    {
        return Metadata::with(self::PREFIX . "primary:{$name}", PHP_INT_MAX);
    }

    /** Columns with the same name make one constraint, by their positions and then in the schema's order. */
    public static function indexUnique(string $name, int $position = PHP_INT_MAX): Metadata
    {
        return Metadata::with(self::PREFIX . "unique:{$name}", $position);
    }

    /** Columns with the same name make one index, by their positions and then in the schema's order. */
    public static function index(string $name, int $position = PHP_INT_MAX): Metadata
    {
        return Metadata::with(self::PREFIX . "index:{$name}", $position);
    }
}
