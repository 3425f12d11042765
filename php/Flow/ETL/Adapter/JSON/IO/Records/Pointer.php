<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Generator;

/** @internal A JSON pointer (RFC 6901) to the rows: the elements of the array there, or else the one value there. */
final readonly class Pointer
{
    /** @var list<string> */
    private array $steps;

    /** @param bool $namesColumn whether each value becomes one column, named as the pointer is */
    public function __construct(
        public string $text = '',
        public bool $namesColumn = false,
    ) {
        if ($text !== '' && $text[0] !== '/' || !mb_check_encoding($text, 'UTF-8')) {
            throw new InvalidArgumentException(
                "A JSON pointer is UTF-8 text that starts with a slash, as in \"/data/items\", but got \"{$text}\".",
            );
        }

        $this->steps = array_map(
            static fn(string $step): string => strtr($step, ['~1' => '/', '~0' => '~']),
            array_slice(explode('/', $text), 1),
        );
    }

    /**
     * Passes over one value, and gives the text of each record in it.
     *
     * @return Generator<int, string> keyed by the line on which the record starts
     */
    public function records(Cursor $cursor): Generator
    {
        $walk = $this->descend($cursor, 0);

        yield from $walk;

        if (!$walk->getReturn()) {
            throw Fault::noSubtree($this->text);
        }
    }

    /** Whether it may lead to many arrays. */
    public function hasDash(): bool
    {
        return in_array('-', $this->steps, true);
    }

    /**
     * Goes just inside the first array that it leads to.
     *
     * @return ?list<int|string> the positions in arrays and the names in objects on the way; null if it is no array
     */
    public function enter(Cursor $cursor): ?array
    {
        $way = [];

        foreach ($this->steps as $step) {
            $closing = $cursor->accept('[') ? ']' : null;
            $closing ??= $cursor->accept('{') ? '}' : null;
            $more = $closing !== null && !$cursor->accept($closing);

            for ($index = 0; $more && ($closing === '}' ? $cursor->name() : (string) $index) !== $step; $index++) {
                $cursor->skip();
                $more = $cursor->continues($closing);
            }

            if (!$more) {
                return null;
            }

            $way[] = $closing === '}' ? $step : $index;
        }

        return $cursor->accept('[') ? $way : null;
    }

    /** @return Generator<int, string, mixed, bool> */
    private function descend(Cursor $cursor, int $depth): Generator
    {
        $step = $this->steps[$depth] ?? null;
        $closing = $cursor->accept('[') ? ']' : null;
        $closing ??= $step !== null && $cursor->accept('{') ? '}' : null;

        if ($closing === null && $step === null) {
            yield $cursor->line() => $this->take($cursor);
        } elseif ($closing === null) {
            $cursor->skip();
        }

        $index = 0;
        $found = 0;

        for ($more = $closing !== null && !$cursor->accept($closing); $more; $more = $cursor->continues($closing)) {
            $name = $closing === '}' ? $cursor->name() : (string) $index++;

            if ($step === null) {
                $cursor->peek();

                yield $cursor->line() => $this->take($cursor);
            } elseif ($name === $step || $step === '-' && $closing === ']') {
                $walk = $this->descend($cursor, $depth + 1);

                yield from $walk;
                $found += (int) $walk->getReturn();
            } else {
                $cursor->skip();
            }
        }

        // A dash stands for every element, and an empty array has none that could lack the rest.
        return $step === null || $found > 0 || $step === '-' && $closing === ']' && $index === 0;
    }

    private function take(Cursor $cursor): string
    {
        return $this->namesColumn ? '{' . (string) json_encode($this->text) . ":{$cursor->take()}}" : $cursor->take();
    }
}
