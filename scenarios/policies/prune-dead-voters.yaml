description: >-
  Removes voters that stay away, but never below a floor. The quorum shrinks with them, and so does the number of
  copies of the data.
parameters:
  patience: 5m
  floor: 3
when: writable and voters > count(survivors) and voters > ${floor}
for: ${patience}
steps:
  - for_each: unreachable
    steps:
      - member_remove: member
        if: is_member(member) and voters > ${floor}
        retry: 3
