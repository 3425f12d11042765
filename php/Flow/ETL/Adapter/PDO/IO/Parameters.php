<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\Types\Value\Floats;
use SensitiveParameter;
use Stringable;

/**
 * Makes a query mean the same on each database, whatever PDO does with its parameters.
 *
 * @internal
 */
final class Parameters
{
    /** Quoted text and comments, in which there are no placeholders. */
    private const SKIPPED = [
        'Sqlite' => '\'[^\']*+\'|"[^"]*+"|`[^`]*+`|\[[^]]*+]|--.*+|/\*(?:[^*]++|\*(?!/))*+\*/',
        'MySql' => '\'(?:[^\'\\\\]++|\\\\.)*+\'|"(?:[^"\\\\]++|\\\\.)*+"|`[^`]*+`|(?:--\s|\#).*+|/\*(?:[^*]++|\*(?!/))*+\*/',
    ];

    /** @param array<array-key, mixed> $parameters */
    public static function bind(PdoConnection $connection, string $sql, #[SensitiveParameter] array $parameters): Query
    {
        $values = [];

        /** @var mixed $value */
        foreach ($parameters as $key => $value) {
            $values[is_int($key) ? count($values) : ':' . ltrim($key, ':')] = match (true) {
                $value === null, is_scalar($value) => $value,
                $value instanceof Stringable => (string) $value,
                default => throw new InvalidArgumentException(sprintf(
                    'Parameter %s of from_pdo() is %s. Pass a number, a boolean, null or text, such as a formatted date.',
                    is_int($key) ? count($values) + 1 : "\"{$key}\"",
                    get_debug_type($value),
                )),
            };
        }

        $engine = $connection->engine();
        // PDO would turn a float into text by the `precision` setting, which keeps 14 digits. SQLite reads INF as 0.
        $exact = array_map(static fn(mixed $value): mixed => match (true) {
            !is_float($value) => $value,
            $engine === Engine::Sqlite => is_nan($value) ? null : str_replace('INF', '9e999', Floats::text($value)),
            default => Floats::text($value),
        }, $values);

        if ($engine === Engine::PostgreSql) {
            /** @var array<string, mixed>|list<mixed> $exact */
            return new Query($connection, $sql, $exact);
        }

        // MySQL's prepared statements take a name only once, and SQLite takes a missing value for null.
        [$positional, $unused, $next] = [[], $values, 0];
        $replace = /** @param array<array-key, string> $found */ static function (array $found) use (
            $values,
            $exact,
            $engine,
            &$positional,
            &$unused,
            &$next,
        ): string {
            $key = match (true) {
                $found[0] === '?' => $next++,
                $found[0][0] === '?' => (int) substr($found[0], 1) - 1,
                default => $found[0],
            };
            $positional[] = array_key_exists($key, $exact)
                ? $exact[$key]
                : throw self::mismatch('has no value for', $key);
            unset($unused[$key]);

            // PDO binds no floats, and to SQLite any text is greater than any number.
            return $engine === Engine::Sqlite && is_float($values[$key]) ? 'CAST(? AS REAL)' : '?';
        };
        $sql = preg_replace_callback(
            '~(?:' . self::SKIPPED[$engine->name] . ')(*SKIP)(*FAIL)|\?\d*|(?<![\w:]):\w+~',
            $replace,
            $sql,
        ) ?? throw new InvalidArgumentException(
            'The query of from_pdo() has a quoted text that is too long. Pass it as a parameter.',
        );

        return $unused === []
            ? new Query($connection, $sql, $positional)
            : throw self::mismatch('has no placeholder for', array_key_first($unused));
    }

    private static function mismatch(string $what, int|string $key): InvalidArgumentException
    {
        return new InvalidArgumentException(sprintf(
            'The query of from_pdo() %s parameter %s. Give a list for ?, or names for :name.',
            $what,
            is_int($key) ? $key + 1 : $key,
        ));
    }
}
