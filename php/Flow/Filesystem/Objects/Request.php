<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Closure;
use Flow\Native\Transfer;

/**
 * An operation that is under way. Several that are made before the first is awaited take one round.
 *
 * @internal
 */
final readonly class Request
{
    /** @param Closure(?string): string $name gives the path for a message, of the object at fault if that is known */
    public function __construct(
        private Transfer $transfer,
        private string $action,
        private Closure $name,
    ) {}

    /** @param ?Closure(): mixed $tick is called while it waits */
    public function bytes(?Closure $tick = null): string
    {
        // Between two waits, PHP runs signal handlers and checks its time limit.
        for ($hasEnded = false; !$hasEnded; $hasEnded = $this->transfer->wait()) {
            if ($tick !== null) {
                $tick();
            }
        }

        $json = $this->transfer->failure();

        if ($json !== null) {
            /** @var array{kind: string, reason: string, key: ?string} $failure */
            $failure = json_decode($json, true, flags: JSON_THROW_ON_ERROR);
            $path = ($this->name)($failure['key']);

            throw new RequestException($failure['kind'], "Cannot {$this->action} \"{$path}\": {$failure['reason']}.");
        }

        return $this->transfer->bytes();
    }

    /** Null if there is no such object. */
    public function bytesIfThere(): ?string
    {
        try {
            return $this->bytes();
        } catch (RequestException $failure) {
            return $failure->kind === 'missing' ? null : throw $failure;
        }
    }

    /** An exception's trace can keep this object alive, so an upload is not left to end with it. */
    public function cancel(): void
    {
        $this->transfer->cancel();
    }
}
