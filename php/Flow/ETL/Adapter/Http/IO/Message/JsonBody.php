<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Flow\ETL\Adapter\JSON\IO\Records\Cursor;
use Flow\ETL\Adapter\JSON\IO\Records\Decoder;
use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\Types\Type;
use Generator;

/**
 * JSON that is taken apart as text, so that no number loses a digit.
 *
 * @internal
 */
final class JsonBody implements Body
{
    private const DEPTH = 512;

    /** @var ?array<array-key, string> of the outermost value, which every path goes through */
    private ?array $members = null;

    private function __construct(
        public readonly string $text,
    ) {}

    /** Null if it is not JSON. No text counts as null. */
    public static function of(string $text): ?self
    {
        $text = trim(str_starts_with($text, "\xEF\xBB\xBF") ? substr($text, 3) : $text, JsonText::SPACE);

        return match (true) {
            $text === '' => self::nothing(),
            Decoder::check($text, self::DEPTH) === null => new self($text),
            default => null,
        };
    }

    public static function nothing(): self
    {
        return new self('null');
    }

    public function value(DottedPath $path): bool|int|string|null
    {
        $texts = $this->texts($path) ?? [];
        $text = $texts[count($texts) - 1] ?? 'null';
        /** @var scalar|array<array-key, mixed>|null $value */
        $value = json_decode($text, true);

        return match (true) {
            $value === [] => null,
            is_float($value), is_array($value) => $text,
            default => $value,
        };
    }

    public function has(DottedPath $path): bool
    {
        return $this->texts($path) !== null;
    }

    public function outline(): Generator
    {
        return self::below(json_decode($this->text, depth: self::DEPTH + 1), []);
    }

    public function count(DottedPath $path): ?int
    {
        $texts = $this->texts($path) ?? ['null'];

        return match (true) {
            $path->hasStar() => $texts === ['null'] ? 0 : count($texts),
            $texts[0] === 'null' => 0,
            $texts[0][0] === '[' => count(Cursor::members($texts[0])),
            default => null,
        };
    }

    public function isEmpty(DottedPath $path): bool
    {
        return preg_grep('/^(?:null|""|\[\s*+]|\{\s*+})$/D', $this->texts($path) ?? [], PREG_GREP_INVERT) === [];
    }

    public function toArrays(Type $type): mixed
    {
        return json_decode($this->text, true, self::DEPTH + 1, JSON_BIGINT_AS_STRING);
    }

    /** @return ?list<string> the items of each list at the path, and any other value whole; null if the path is missing */
    public function records(DottedPath $path): ?array
    {
        $texts = $this->texts($path);

        /** @var ?list<string> */
        return $texts === null ? null : array_merge(...array_map(static fn(string $text): array => match ($text[0]) {
                '[' => array_values(Cursor::members($text)),
                'n' => [],
                default => [$text],
            }, $texts));
    }

    /** @return list<array-key> */
    public function keys(): array
    {
        return $this->text[0] === '{' ? array_keys($this->members($this->text)) : [];
    }

    /** The text with a value at the path, and with the objects that lead there. */
    public function with(DottedPath $path, int|string $value): string
    {
        return $this->replaced($this->text, $path->steps, json_encode($value, JSON_THROW_ON_ERROR));
    }

    /**
     * @param list<string> $steps
     * @return Generator<string, scalar|array<array-key, mixed>>
     */
    private static function below(mixed $value, array $steps): Generator
    {
        if (is_scalar($value) || is_array($value) && $value !== []) {
            yield DottedPath::textOf($steps) => $value;
        }

        /** @var mixed $member */
        foreach (is_object($value) ? get_object_vars($value) : [] as $name => $member) {
            yield from self::below($member, [...$steps, (string) $name]);
        }
    }

    /** @param list<string> $steps */
    private function replaced(string $text, array $steps, string $value): string
    {
        if ($steps === []) {
            return $value;
        }

        $members = $this->members($text);
        $members[$steps[0]] = $this->replaced($members[$steps[0]] ?? 'null', array_slice($steps, 1), $value);

        return $text[0] === '[' && array_is_list($members)
            ? '[' . implode(',', $members) . ']'
            : '{'
            . implode(',', array_map(
                static fn(int|string $name, string $member): string => (
                    json_encode((string) $name, JSON_THROW_ON_ERROR) . ":{$member}"
                ),
                array_keys($members),
                $members,
            ))
            . '}';
    }

    /** @return ?list<string> null if the path is missing, which it is not below a star that has no items */
    private function texts(DottedPath $path): ?array
    {
        $texts = [$this->text];

        foreach ($path->steps as $step) {
            $found = [];

            foreach (array_map($this->members(...), $texts) as $members) {
                array_push(
                    $found,
                    ...array_values($step === '*' ? $members : array_intersect_key($members, [$step => true])),
                );
            }

            if ($found === [] && $texts !== [] && $step !== '*') {
                return null;
            }

            $texts = $found;
        }

        return $texts;
    }

    /** @return array<array-key, string> */
    private function members(string $text): array
    {
        return match (true) {
            $text[0] !== '[' && $text[0] !== '{' => [],
            $text === $this->text => $this->members ??= Cursor::members($text),
            default => Cursor::members($text),
        };
    }
}
