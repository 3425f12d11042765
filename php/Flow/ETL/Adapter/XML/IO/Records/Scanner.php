<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Text\Input;
use Generator;

/**
 * Finds the elements at a path, and checks that the tags are well-formed. libxml cannot say at which byte an element
 * starts, nor go on from one, which rejects and the native reader both need.
 *
 * @internal
 */
final class Scanner
{
    private const DEEPEST = 256;

    private const CHUNK_BYTES = 32 << 10;

    /** The most that the tokens and elements of a chunk take. */
    private const CHUNK_MEMORY = 8 << 20;

    private const LONGEST_RECORD = 64 << 20;

    private const DOCTYPE =
        '<!DOCTYPE(?:[^\[>"\']++|'
            . Syntax::QUOTED
            . ')*+(?:\[((?:[^\]"\'<]++|'
            . Syntax::QUOTED
            . '|'
            . Syntax::REMARK
            . '|<(?!!--|\?))*+)\]'
            . Syntax::SPACE
            . '*+)?>';

    /**
     * The text before a tag; a start tag's name and attributes; its slash, or the text of an element that has no
     * more; an end tag's name; a CDATA section; a DOCTYPE, and its declarations.
     */
    private const TOKEN =
        '~\G([^<]*+)(?:<('
            . Syntax::NAME
            . ')((?:'
            . Syntax::SPACE
            . '++'
            . Syntax::NAME
            . Syntax::VALUE
            . ')*+'
            . Syntax::SPACE
            . '*+)(?:(/)>|>(?:([^<]*+)</\2>)?)|</('
            . Syntax::NAME
            . ')'
            . Syntax::SPACE
            . '*+>|('
            . Syntax::CDATA
            . ')|'
            . Syntax::REMARK
            . '|('
            . self::DOCTYPE
            . '))~';

    /** @var list<Element> from the root down */
    private array $open = [];

    /** How many of those are on the path. */
    private int $matched = 0;

    private bool $hasRoot = false;

    /** Null once there is a row. */
    private ?Outline $outline = null;

    /** Where the last element of the outline ended. */
    private int $lastClosed = 0;

    /** From the start of the open row, or else of what has not been scanned. */
    private string $buffer = '';

    private int $bufferOffset = 0;

    private int $offset = 0;

    private ?int $rowOffset = null;

    /** @var list<Record> */
    private array $records = [];

    /**
     * @param list<string> $path none for the root
     * @param bool $buildsTrees whether the elements of rows get their texts and children
     */
    public function __construct(
        private readonly array $path,
        public readonly Entities $entities = new Entities(),
        private readonly bool $buildsTrees = true,
    ) {}

    /**
     * @param int $start 0, or where all the elements of the path but the last are open. So must they be at the end,
     *     unless the text ends there
     * @return Generator<int, non-empty-list<Record>>
     * @throws Malformed after the rows before the fault
     */
    public function records(Input $input, int $start = 0, int $end = PHP_INT_MAX): Generator
    {
        $this->begin($start === 0 && $input->read(3, 0) === "\xEF\xBB\xBF" ? 3 : $start, isFirst: $start === 0);

        for ($read = $this->offset; true; $read += strlen($chunk)) {
            // A long token is looked at again with each chunk, so those grow.
            $length = min(max(self::CHUNK_BYTES, $read - $this->offset), $end - $read);

            $chunk = $length > 0 ? $input->read($length, $read) : '';

            if ($chunk === '') {
                break;
            }

            try {
                $this->add($chunk);
            } catch (Malformed $malformed) {
                yield from $this->take();

                throw $malformed;
            }

            yield from $this->take();
        }

        if ($input->read(1, $read) === '') {
            $this->finish();
        }
    }

    /** A row that has been set aside. */
    public function record(string $text, int $offset): Record
    {
        $this->begin($offset, isFirst: false);
        $this->add($text);

        return $this->take()[0][0];
    }

    /** Where the text starts that no row has come from yet. */
    public function settled(): int
    {
        return $this->bufferOffset;
    }

    private function begin(int $offset, bool $isFirst): void
    {
        $this->open = $isFirst
            ? []
            : array_map(static fn(string $name): Element => new Element($name), array_slice($this->path, 0, -1));
        [$this->matched, $this->hasRoot, $this->outline] = [
            count($this->open),
            !$isFirst,
            $isFirst ? new Outline() : null,
        ];
        [$this->buffer, $this->bufferOffset, $this->offset, $this->rowOffset] = ['', $offset, $offset, null];
    }

    /** @return list<non-empty-list<Record>> */
    private function take(): array
    {
        [$records, $this->records] = [$this->records, []];

        return $records === [] ? [] : [$records];
    }

    private function add(string $chunk): void
    {
        $this->buffer .= $chunk;
        $this->entities->allow(strlen($chunk));

        while (($tokens = $this->tokens()) !== []) {
            $this->follow($tokens);
            $this->checkRoom();
        }

        $this->checkRest();
        $keptFrom = $this->rowOffset ?? $this->offset;

        if ($keptFrom > $this->bufferOffset) {
            [$this->buffer, $this->bufferOffset] = [substr($this->buffer, $keptFrom - $this->bufferOffset), $keptFrom];
        }

        $this->checkRoom();
    }

    /** @return list<array<array-key, ?string>> those of at most a chunk, or one longer token */
    private function tokens(): array
    {
        [$at, $tokens] = [$this->offset - $this->bufferOffset, []];
        $found = preg_match_all(
            self::TOKEN,
            substr($this->buffer, $at, self::CHUNK_BYTES),
            $tokens,
            PREG_SET_ORDER | PREG_UNMATCHED_AS_NULL,
        );

        if ($found === 0 && (strlen($this->buffer) - $at) > self::CHUNK_BYTES) {
            $token = [];
            $found = preg_match(self::TOKEN, $this->buffer, $token, PREG_UNMATCHED_AS_NULL, $at);
            $tokens = $found === 1 ? [$token] : [];
        }

        return $found === false ? throw new Malformed(Faults::tooLong(), $this->offset) : $tokens;
    }

    /** @param list<array<array-key, ?string>> $tokens */
    private function follow(array $tokens): void
    {
        /** @var array{string, string, ?string, string, ?string, ?string, ?string, ?string, ?string, ?string} $token */
        foreach ($tokens as $token) {
            [$whole, $before, $name] = $token;
            [$start, $depth] = [$this->offset + \strlen($before), \count($this->open)];
            $parent = $this->rowOffset !== null && $this->buildsTrees ? $this->open[$depth - 1] : null;

            if ($parent !== null) {
                $parent->own .= $before . ($token[7] ?? '');
            } elseif (
                $depth === 0
                && (!Syntax::isBlank($before) || $token[7] !== null || $name !== null && $this->hasRoot)
            ) {
                throw new Malformed(Faults::outsideRoot($whole), $this->offset + strspn($whole, Syntax::BLANKS));
            }

            $this->offset += \strlen($whole);

            if ($name !== null) {
                if ($depth >= self::DEEPEST) {
                    throw new Malformed(Faults::tooDeep(self::DEEPEST), $start);
                }

                $element = new Element(
                    $name,
                    $token[3],
                    $token[5] ?? '',
                    $start + \strlen($name) + \strlen($token[3]) + 2,
                );
                $isClosed = $token[4] !== null || $token[5] !== null;

                if ($parent === null) {
                    $this->enter($element, $start, $isClosed);

                    continue;
                }

                $parent->children[] = $element;

                if (!$isClosed) {
                    $this->open[] = $element;
                }
            } elseif ($token[6] !== null) {
                $this->close($token[6], $start);
            } elseif ($token[8] !== null) {
                $this->entities->declare(
                    $this->hasRoot ? throw new Malformed(Faults::malformed($token[8]), $start) : $token[9] ?? '',
                );
            }
        }
    }

    /** An element that is in no row's tree. */
    private function enter(Element $element, int $start, bool $isClosed): void
    {
        $depth = count($this->open);
        $this->open[] = $element;
        $this->hasRoot = true;

        if (
            $this->rowOffset === null
            && $this->matched === $depth
            && ($this->path[$depth] ?? $element->name) === $element->name
        ) {
            $this->rowOffset = ++$this->matched >= count($this->path) ? $start : null;
        }

        if ($isClosed) {
            $this->close($element->name, $element->start);
        }
    }

    private function close(string $name, int $start): void
    {
        $depth = \count($this->open);
        $element = $this->open[$depth - 1] ?? null;

        if ($element === null || $element->name !== $name) {
            throw new Malformed(Faults::mismatch($name, $element?->name), $start);
        }

        if ($this->rowOffset === null) {
            $this->outline?->add($this->open, hasChildren: $this->lastClosed > $element->start);
            $this->lastClosed = $start;
        }

        $element->end = $start;
        \array_pop($this->open);

        if ($this->matched === $depth && $this->rowOffset !== null) {
            $text = \substr($this->buffer, $this->rowOffset - $this->bufferOffset, $this->offset - $this->rowOffset);
            $this->records[] = new Record($element, $this->rowOffset, $text, $this->open, $this->entities);
            [$this->rowOffset, $this->outline] = [null, null];
        }

        $this->matched = \min($this->matched, $depth - 1);
    }

    private function checkRoom(): void
    {
        $bytes = strlen($this->buffer);

        if (
            $bytes > (2 * self::CHUNK_BYTES)
            && ($bytes > self::LONGEST_RECORD || !Headroom::allows(self::CHUNK_MEMORY + (5 * $bytes)))
        ) {
            throw new Malformed(Faults::tooLong(), $this->rowOffset ?? $this->offset);
        }
    }

    /** Throws if what follows the last token cannot be the start of another. */
    private function checkRest(): void
    {
        $at = $this->offset - $this->bufferOffset;
        $tag = $at + strcspn($this->buffer, '<', $at);
        $start = substr($this->buffer, $tag, 80);

        if ($this->open === [] && strspn($this->buffer, Syntax::BLANKS, $at) < ($tag - $at)) {
            throw new Malformed(
                Faults::outsideRoot(substr($this->buffer, $at, 200)),
                $this->offset + strspn($this->buffer, Syntax::BLANKS, $at),
            );
        }

        // Only these can hold another bracket.
        if ($start !== '' && preg_match('/^<(?:!--|!\[CDATA\[|\?|!DOCTYPE)/', $start) !== 1) {
            $next = strpos($this->buffer, '<', $tag + 1);

            if ($next !== false) {
                throw new Malformed(
                    Faults::malformed(rtrim(substr($this->buffer, $tag, min($next - $tag, 200)))),
                    $this->bufferOffset + $tag,
                );
            }
        }
    }

    private function finish(): void
    {
        $rest = substr($this->buffer, $this->offset - $this->bufferOffset);

        if ($this->open !== [] || !Syntax::isBlank($rest)) {
            $open = $this->open === [] ? null : $this->open[count($this->open) - 1]->name;

            throw new Malformed(
                Faults::cutOff($open),
                $this->rowOffset ?? ($this->offset + strspn($rest, Syntax::BLANKS)),
            );
        }

        if (!$this->hasRoot) {
            throw new Malformed(Faults::noElement(), 0);
        }

        $meant = $this->outline?->meant($this->path);

        if ($meant !== null) {
            throw new Malformed(Faults::wrongPath(implode('/', $this->path), $meant), 0);
        }
    }
}
