<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Finding text in text, by bytes.
 *
 * @internal
 */
final class SearchSql implements Family
{
    public function names(): array
    {
        return [
            'StartsWith',
            'endsWith',
            'contains',
            'strReplace',
            'split',
            'stringBefore',
            'stringBeforeLast',
            'stringAfter',
            'stringAfterLast',
        ];
    }

    public function of(Operands $call): string
    {
        if ($call->kind(0) !== ColumnKind::String || $call->kind(1) !== ColumnKind::String) {
            throw $call->refusal('of anything but text');
        }

        return match ($call->name()) {
            'StartsWith', 'endsWith', 'contains' => strtolower($call->name()) . "({$call->listed()})",
            'strReplace' => $call->kind(2) === ColumnKind::String
                ? "replace({$call->listed()})"
                : throw $call->refusal('with a list'),
            'split' => self::split($call),
            default => self::side($call),
        };
    }

    private static function split(Operands $call): string
    {
        [$separator, $limit] = [$call->constantText(1), $call->constantInteger(2)];

        if ($separator === '' || $limit < 1) {
            throw $call->refusal('with no separator or a limit below 1');
        }

        $parts =
            'split('
            . Sql::bytes($call->at(0))
            . ", {$call->arguments->add(Sql::escaped($separator))}, int({$call->arguments->add(min(
                $limit,
                0x7fff_ffff,
            ))}))";

        return "transform({$parts}, part -> " . Sql::text('part') . ')';
    }

    private static function side(Operands $call): string
    {
        [$needle, $name] = [Sql::escaped($call->constantText(1)), $call->name()];
        $before = str_ends_with($name, 'Last') ? '.*' : '.*?';
        $kept = match (true) {
            str_starts_with($name, 'stringAfter') => $call->constantBoolean(2) ? '$2$3' : '$3',
            default => $call->constantBoolean(2) ? '$1$2' : '$1',
        };

        return $needle === ''
            ? $call->at(0)
            : Sql::text(
                'regexp_replace('
                . Sql::bytes($call->at(0))
                . ", {$call->arguments->add("(?s)\\A({$before})({$needle})(.*)")}, {$call->arguments->add($kept)})",
            );
    }
}
