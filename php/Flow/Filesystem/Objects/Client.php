<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path\Address;
use Flow\Native\Bucket;
use Flow\Native\Shape;
use SensitiveParameterValue;

/**
 * The extension's client for one bucket. It is made for the first request, and again in a forked child.
 *
 * @internal
 */
final class Client
{
    private ?Bucket $bucket = null;

    /** @param string $top the path that a slash and a key are added to. For a web address, all of it */
    public function __construct(
        public readonly string $top,
        private readonly SensitiveParameterValue $connection,
    ) {}

    /** @return !Shape::ObjectAddress by which the engine reads this version of an object */
    public function address(string $key, StoredObject $object): array
    {
        return [
            'bucket' => (int) $this->bucket('read', $key)->id(),
            'key' => $key,
            'size' => $object->size,
            'tag' => $object->tag,
        ];
    }

    /** @param !Shape::StoreOperation $operation */
    public function start(string $action, string $key, array $operation): Request
    {
        $json = json_encode($operation);

        return $json === false
            ? throw RuntimeException::cannot($action, $this->shown($key), 'the key of an object must be valid UTF-8')
            : new Request(
                $this->bucket($action, $key)->start($json),
                $action,
                fn(?string $other): string => $this->shown($other ?? $key),
            );
    }

    private function bucket(string $action, string $key): Bucket
    {
        $bucket = $this->bucket;
        $bucket =
            $bucket !== null && $bucket->id() !== null
                ? $bucket
                : Bucket::connect((string) json_encode($this->connection->getValue()));
        [$this->bucket, $refusal] = [$bucket, $bucket->refusal()];

        return $refusal === null ? $bucket : throw RuntimeException::cannot($action, $this->shown($key), $refusal);
    }

    private function shown(string $key): string
    {
        return Address::shown($key === '' && !str_ends_with($this->top, '/') ? $this->top : "{$this->top}/{$key}");
    }
}
