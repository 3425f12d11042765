<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Floe;

use Flow\ETL\Storage\Cache\MarkedSchema;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Storage\Serializer\Exception\SerializationException;
use Flow\ETL\Storage\Serializer\Serializer;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\SourceStream;

/**
 * Writes a batch as Floe encodes one, after its schema and a checksum. Both methods close the stream.
 *
 *     "FLOWBTC1", XXH64 of the rest (8 bytes), the schema as MarkedSchema spells it, "\n", the batch
 */
final class FloeSerializer implements Serializer
{
    private const MAGIC = 'FLOWBTC1';
    private const HEAD_BYTES = 16;

    public function __construct(
        private readonly Backend $backend = new AdaptiveBackend(),
    ) {}

    public function serialize(Rows $rows, DestinationStream $destination): void
    {
        try {
            $body = MarkedSchema::toJson($rows->schema()) . "\n" . (new BatchCodec($rows->schema()))->encode($rows);
        } catch (\Exception $cause) {
            throw new SerializationException("Cannot serialize the rows. {$cause->getMessage()}", previous: $cause);
        }

        $destination->append(self::head($body))->append($body)->close();
    }

    public function unserialize(SourceStream $source): Rows
    {
        try {
            $bytes = $source->content();
        } finally {
            $source->close();
        }

        [$head, $bytes] = [substr($bytes, 0, self::HEAD_BYTES), substr($bytes, self::HEAD_BYTES)];

        if ($head !== self::head($bytes)) {
            throw new SerializationException(
                'These bytes are damaged, or FloeSerializer did not write them. Store the rows again.',
            );
        }

        try {
            $end = (int) strpos($bytes, "\n");
            $codec = new BatchCodec(MarkedSchema::fromJson(substr($bytes, 0, $end)));
            $bytes = substr($bytes, $end + 1);

            return $codec->decode($bytes, $this->backend);
        } catch (\Exception $cause) {
            throw new SerializationException("Cannot unserialize the rows. {$cause->getMessage()}", previous: $cause);
        }
    }

    private static function head(string $body): string
    {
        return self::MAGIC . hash('xxh64', $body, true);
    }
}
