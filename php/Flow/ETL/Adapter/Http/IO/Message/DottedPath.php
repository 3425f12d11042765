<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

/**
 * A place in a body, such as `data.*.id`.
 *
 * @internal
 */
final class DottedPath
{
    /** @var list<string> none for the whole body */
    public readonly array $steps;

    /** Whether it starts with `?`, which says that a body may lack it. */
    public readonly bool $isOptional;

    public function __construct(
        public readonly string $text,
    ) {
        $this->isOptional = str_starts_with($text, '?');
        /** @var list<string> $steps */
        $steps = $text === '' ? [] : preg_split('/(?<!\\\\)\./', substr($text, (int) $this->isOptional));
        $this->steps = array_map(static fn(string $step): string => str_replace('\.', '.', $step), $steps);
    }

    /** @param list<string> $steps */
    public static function textOf(array $steps): string
    {
        return implode('.', array_map(static fn(string $step): string => str_replace('.', '\.', $step), $steps));
    }

    public function hasStar(): bool
    {
        return in_array('*', $this->steps, true);
    }
}
