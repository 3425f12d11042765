<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Closure;

/**
 * Fetches the first pieces of the files that are to be read next, so that small files do not cost a round each.
 *
 * @internal
 */
final class Downloads
{
    public const PIECE_BYTES = 1 << 20;

    private const MOST_FILES = 64;
    private const MOST_BYTES = 32 << 20;

    /** What may be on its way for one file, and for the next ones together. */
    public readonly int $bytes;

    /** It starts small, since the first file often has all the rows that are wanted. */
    private int $ahead = 1;

    /** @var list<string> */
    private array $expected = [];

    /** @var array<string, int> */
    private array $places = [];

    /** @var array<string, array{Request, int}> with their sizes */
    private array $started = [];

    public function __construct(
        private readonly Client $client,
        int $memoryBytes,
    ) {
        $this->bytes = max(self::PIECE_BYTES, min(self::MOST_BYTES, $memoryBytes >> 4));
    }

    /** @param list<string> $keys in the order of reading */
    public function expect(array $keys): void
    {
        [$this->expected, $this->places] = [$keys, array_flip($keys)];
    }

    /** @param Closure(string): ?StoredObject $objectOf */
    public function open(string $key, Closure $objectOf): void
    {
        $keys = isset($this->places[$key]) ? array_slice($this->expected, $this->places[$key], $this->ahead) : [];
        $this->ahead = min(self::MOST_FILES, $this->ahead * ($keys === [] ? 1 : 4));
        [$wanted, $bytes] = [[], 0];

        foreach ($keys as $next) {
            $object = $bytes < $this->bytes ? $objectOf($next) : null;

            if ($object !== null) {
                $wanted[$next] = $this->started[$next] ?? [
                    $this->piece($next, $object, 0),
                    min($object->size, self::PIECE_BYTES),
                ];
                $bytes += $wanted[$next][1];
            }
        }

        $this->started = $keys === [] ? $this->started : $wanted;
    }

    /** @param string $key starts with a slash */
    public function piece(string $key, StoredObject $object, int $number): Request
    {
        [$name, $start] = [substr($key, 1), $number * self::PIECE_BYTES];

        return ($number === 0 ? $this->started[$key][0] ?? null : null) ?? $this->client->start('read', $name, [
            'read' => [$this->client->address($name, $object), $start, min($object->size, $start + self::PIECE_BYTES)],
        ]);
    }
}
