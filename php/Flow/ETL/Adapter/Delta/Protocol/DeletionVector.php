<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Closure;
use Flow\Types\Value\Uuid;

/**
 * Says where the positions of a file's deleted rows are: in the log itself, or in a file beside the data.
 *
 * @internal
 */
final readonly class DeletionVector
{
    private const MAGIC = "\xD1\xD3\x39\x64";

    private const Z85 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#';

    private function __construct(
        private string $storage,
        private string $place,
        private ?int $offset,
        private int $size,
        public int $cardinality,
    ) {}

    /** That of an `add` or a `remove`, if it has one. */
    public static function of(Record $action): ?self
    {
        $json = $action->record('deletionVector');

        return $json === null
            ? null
            : new self(
                $json->text('storageType'),
                $json->text('pathOrInlineDv'),
                $json->has('offset') ? $json->number('offset') : null,
                $json->number('sizeInBytes'),
                $json->number('cardinality'),
            );
    }

    /**
     * @param Closure(string, int, int): string $read gives the bytes of a URI, by their length and offset
     *
     * @return ?string the Roaring bitmap; null if it is damaged
     */
    public function bitmap(Closure $read): ?string
    {
        $uri = $this->uri();

        if ($this->size < 0 || $this->size >= (1 << 31)) {
            return null;
        }

        if ($uri === null) {
            $bytes = substr($this->storage === 'i' ? self::decoded($this->place) : '', 0, $this->size);
        } else {
            // The first vector of a file follows one byte, which is the version of the format.
            $framed = $read($uri, $this->size + 8, max(1, $this->offset ?? 0));
            $bytes = substr($framed, 4, $this->size);
            $bytes = $framed === pack('N', $this->size) . $bytes . pack('N', crc32($bytes)) ? $bytes : '';
        }

        return str_starts_with($bytes, self::MAGIC) ? substr($bytes, strlen(self::MAGIC)) : null;
    }

    /** @return array<string, int|string> */
    public function descriptor(): array
    {
        $descriptor = [
            'storageType' => $this->storage,
            'pathOrInlineDv' => $this->place,
            'sizeInBytes' => $this->size,
            'cardinality' => $this->cardinality,
        ];

        return $this->offset === null ? $descriptor : $descriptor + ['offset' => $this->offset];
    }

    public function id(): string
    {
        return $this->storage . $this->place . ($this->offset === null ? '' : "@{$this->offset}");
    }

    /** That of its file, as for a data file; null if it has none. */
    public function uri(): ?string
    {
        $id = $this->storage === 'u' ? self::decoded(substr($this->place, -20)) : '';

        return match (true) {
            $this->storage === 'p' => $this->place,
            strlen($id) === 16 => ltrim(
                substr($this->place, 0, -20) . '/deletion_vector_' . Uuid::fromBytes($id)->toString() . '.bin',
                '/',
            ),
            default => null,
        };
    }

    /** Empty if the text is not Z85. */
    private static function decoded(string $text): string
    {
        $bytes = '';

        if ((strlen($text) % 5) !== 0 || strspn($text, self::Z85) !== strlen($text)) {
            return '';
        }

        for ($at = 0, $word = 0; $at < strlen($text); $at++) {
            $word = ($word * 85) + (int) strpos(self::Z85, $text[$at]);

            if (($at % 5) === 4) {
                [$bytes, $word] = [$bytes . pack('N', $word), 0];
            }
        }

        return $bytes;
    }
}
