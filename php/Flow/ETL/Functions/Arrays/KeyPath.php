<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Type;

/**
 * A dotted path such as `address.lines.0`. A step that starts with `?` may be missing, and `\.` is a dot in a key.
 *
 * @internal
 */
final class KeyPath
{
    /** @var list<string> */
    public readonly array $keys;

    /** @var list<bool> */
    public readonly array $optional;

    public function __construct(string $path)
    {
        /** @var list<string> $steps */
        $steps = $path === ''
            ? throw new InvalidArgumentException('A path cannot be empty.')
            : preg_split('/(?<!\\\\)\./', $path);

        $this->optional = array_map(static fn(string $step): bool => str_starts_with($step, '?'), $steps);
        $this->keys = array_map(
            static fn(string $step): string => (string) preg_replace('/^\?|\\\\(?=\.)/', '', $step),
            $steps,
        );
    }

    public function missing(int $step): EvaluationException
    {
        $key = $this->keys[$step];

        return new EvaluationException("There is no key \"{$key}\". Write \"?{$key}\" if it may be missing.");
    }

    /** The error for a step that no value of the type has. */
    public function impossible(int $step, Type $type): InvalidArgumentException
    {
        return new InvalidArgumentException(sprintf(
            'The path "%s" leads nowhere: %s has no field "%s".',
            implode('.', $this->keys),
            $type->toString(),
            $this->keys[$step],
        ));
    }
}
